package io.lakeviews.cli;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that read SQL files. */
final class ScriptOptions {
    @Option(names = "--var", paramLabel = "K=V", description = "Replaces $${K} in the statements.")
    Map<String, String> given = new LinkedHashMap<>();

    @Option(names = "--var-file", paramLabel = "FILE", description = "More variables, as K=V lines.")
    @Nullable
    Path file;

    @Option(names = "--skip-other-cells", description = "Leave out a notebook's cells in other languages.")
    boolean skipOtherCells;

    Map<String, String> variables() throws IOException {
        Properties read = new Properties();
        read.load(new StringReader(file == null ? "" : Files.readString(file)));
        read.putAll(given);
        return read.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, read::getProperty));
    }
}
