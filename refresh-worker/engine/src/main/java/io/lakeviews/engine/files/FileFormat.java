package io.lakeviews.engine.files;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kinds of file that a folder can hold. */
public enum FileFormat {
    CSV(".*\\.(csv|tsv|txt|psv|tab)(\\.gz)?"),
    PARQUET(".*\\.(parquet|parq|pqt)");

    private final Pattern names;

    FileFormat(String names) {
        this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    public static Optional<FileFormat> of(String fileName) {
        return Arrays.stream(values())
                .filter(format -> format.names.matcher(fileName).matches())
                .findAny();
    }

    /** Spark and Hive write data files with no extension. */
    boolean accepts(String path) {
        return names.matcher(path).matches()
                || !path.substring(path.lastIndexOf('/') + 1).contains(".");
    }
}
