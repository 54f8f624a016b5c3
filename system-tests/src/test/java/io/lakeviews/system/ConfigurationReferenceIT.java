package io.lakeviews.system;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.engine.EngineSetting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/configuration.md} from the settings' declarations, and fails if that changed it. */
class ConfigurationReferenceIT {
    private static final Pattern PREFIX = Pattern.compile("@ConfigMapping\\(prefix = \"(.+)\"\\)");
    private static final Pattern SETTING = Pattern.compile(
            "(?s)(?:/\\*\\*((?:(?!\\*/).)+)\\*/\\s*)?(?:@WithDefault\\(\"([^\"]*)\"\\)\\s*)?(?<=\\n {4})(\\w[\\w<>, ]*) (\\w+)\\(\\);");
    private static final String HEADER = "| Key | Default | Meaning |\n|---|---|---|\n";

    @Test
    void isUpToDate() throws Exception {
        Map<String, String> rows = new TreeMap<>();
        Arrays.stream(EngineSetting.values())
                .forEach(setting -> rows.put(setting.key(), setting.in(Map.of()) + " | " + setting.meaning()));
        try (Stream<Path> files = Files.find(
                Checkout.ROOT, 11, (file, attributes) -> file.toString().matches(".*/src/main/.*Config\\.java"))) {
            for (Path file : files.toList()) {
                String source = Files.readString(file);
                String prefix =
                        PREFIX.matcher(source).results().findAny().orElseThrow().group(1);
                SETTING.matcher(source).results().forEach(setting -> {
                    assertThat(setting.group(1))
                            .as("The comment of %s", setting.group(4))
                            .isNotNull();
                    rows.put(
                            prefix + "."
                                    + setting.group(4)
                                            .replaceAll("([A-Z])", "-$1")
                                            .toLowerCase(Locale.ROOT)
                                    + (setting.group(3).startsWith("Map") ? ".*" : ""),
                            requireNonNullElse(setting.group(2), "") + " | "
                                    + setting.group(1)
                                            .replaceAll("\\s*\\n\\s*\\*?\\s*", " ")
                                            .replaceAll("\\{@code (.*?)}", "`$1`")
                                            .strip());
                });
            }
        }
        Path page = Checkout.ROOT.resolve("docs/configuration.md");
        String old = Files.readString(page);
        Files.writeString(
                page,
                old.substring(0, old.indexOf(HEADER))
                        + HEADER
                        + rows.entrySet().stream()
                                .map(row -> "| `" + row.getKey() + "` | " + row.getValue() + " |\n")
                                .collect(joining()));

        assertThat(page).as("The page has been regenerated; commit it").hasContent(old);
    }
}
