package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.FolderListing;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * How a folder is read, checked.
 *
 * @param values by lower-case name
 */
public record FileOptions(SortedMap<String, String> values) implements Serializable {
    enum Mode {
        MIRROR,
        APPEND_ONLY,
        FULL
    }

    private static final List<String> ANY_FORMAT = List.of("format", "path", "schema", "schema_mode", "refresh_mode");
    private static final List<String> FLAGS =
            List.of("header", "ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace", "multiLine", "inferSchema");
    private static final List<String> CHARACTERS = List.of("quote", "escape", "comment");
    private static final List<String> CSV_ONLY = Stream.of(
                    FLAGS,
                    CHARACTERS,
                    List.of(
                            "delimiter",
                            "sep",
                            "nullValue",
                            "dateFormat",
                            "timestampFormat",
                            "encoding",
                            "columnNameOfCorruptRecord"))
            .flatMap(List::stream)
            .toList();

    /** The two modes may stand among the options or the properties. */
    public static FileOptions of(Map<String, String> options, Map<String, String> properties) {
        SortedMap<String, String> values = new TreeMap<>();
        Stream.concat(
                        properties.entrySet().stream()
                                .filter(property -> property.getKey().matches("(?i)(schema|refresh)_mode")),
                        options.entrySet().stream())
                .forEach(option -> values.put(option.getKey().toLowerCase(Locale.ROOT), option.getValue()));
        FileOptions checked = new FileOptions(values);
        checked.check();
        return checked;
    }

    /** For a folder under Tables: CSV with header rows, unless it holds Parquet. */
    public static FileOptions forPlainFolder(Path location) {
        FileFormat format = Disk.unchecked(() -> {
            try (Stream<Path> files = Files.walk(location.toRealPath())) {
                return files.map(file -> file.getFileName().toString())
                        .filter(name -> !FolderListing.ignores(name))
                        .flatMap(name -> FileFormat.of(name).stream())
                        .findFirst()
                        .orElse(FileFormat.CSV);
            }
        });
        return new FileOptions(
                new TreeMap<>(Map.of("format", format.name(), "path", location.getFileName() + "/", "header", "true")));
    }

    public String path() {
        return text("path").orElseThrow();
    }

    public Optional<String> corruptColumn() {
        return text("columnNameOfCorruptRecord");
    }

    FileFormat format() {
        return FileFormat.valueOf(choice("format", "csv", "parquet"));
    }

    Mode mode() {
        return Mode.valueOf(choice("refresh_mode", "MIRROR", "APPEND_ONLY", "FULL"));
    }

    boolean hasFixedSchema() {
        return choice("schema_mode", "DYNAMIC", "FIXED").equals("FIXED");
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name.toLowerCase(Locale.ROOT)));
    }

    boolean isOn(String flag) {
        return text(flag).map(Boolean::parseBoolean).orElse(false);
    }

    boolean infersTypes() {
        return text("inferSchema").map(Boolean::parseBoolean).orElse(true);
    }

    Optional<String> delimiter() {
        return text("delimiter").or(() -> text("sep")).map(written -> written.replace("\\t", "\t"));
    }

    Charset encoding() {
        return Charset.forName(text("encoding").orElse("UTF-8"));
    }

    /** The columns whose types the user chose. */
    StructType pinned() {
        return text("schema").map(StructType::fromDDL).orElse(new StructType());
    }

    Optional<DateTimeFormatter> pattern(String name) {
        return text(name)
                .map(pattern -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(pattern)
                        .parseDefaulting(ChronoField.ERA, 1)
                        .toFormatter(Locale.US)
                        .withResolverStyle(ResolverStyle.STRICT));
    }

    /** Only what bears on the rows that a file gives. */
    Map<String, String> parsing() {
        return new TreeMap<>(Maps.filterKeys(values, key -> !key.endsWith("_mode")));
    }

    private void check() {
        for (String required : List.of("format", "path")) {
            if (text(required).isEmpty()) {
                throw invalid("USING OneLake_Files needs the option " + required + ".");
            }
        }
        List<String> known = format() == FileFormat.CSV ? Plans.concat(ANY_FORMAT, CSV_ONLY) : ANY_FORMAT;
        for (String name : values.keySet()) {
            if (known.stream().noneMatch(name::equalsIgnoreCase)) {
                String nearest = name.equals("mode")
                        ? "columnNameOfCorruptRecord"
                        : Collections.min(
                                known,
                                Comparator.comparing(candidate ->
                                        org.apache.commons.text.similarity.LevenshteinDistance.getDefaultInstance()
                                                .apply(name, candidate.toLowerCase(Locale.ROOT))));
                throw invalid(name + " is not an option for " + format() + " files. The nearest is " + nearest + ".");
            }
        }
        FLAGS.forEach(flag -> choice(flag, "false", "true"));
        for (String name : CHARACTERS) {
            if (text(name).filter(value -> value.length() > 1).isPresent()) {
                throw invalid(name + " must be one character.");
            }
        }
        if (path().contains("*") || delimiter().filter(String::isEmpty).isPresent()) {
            throw invalid(
                    path().contains("*")
                            ? "path takes no wildcards. Name the folder; its subfolders are read too."
                            : "delimiter must not be empty.");
        }
        Map.<String, Supplier<Object>>of(
                        "refresh_mode",
                        this::mode,
                        "schema_mode",
                        this::hasFixedSchema,
                        "encoding",
                        this::encoding,
                        "schema",
                        this::pinned,
                        "dateFormat",
                        () -> pattern("dateFormat"),
                        "timestampFormat",
                        () -> pattern("timestampFormat"))
                .forEach((name, reader) -> {
                    try {
                        requireNonNull(reader.get());
                    } catch (Exception e) { // Scala throws checked exceptions undeclared.
                        throw e instanceof LakeviewsException refusal
                                ? refusal
                                : invalid("'" + text(name).orElse("") + "' is not a value of " + name + ": "
                                        + e.getMessage());
                    }
                });
    }

    /** In capitals. The first choice is the default. */
    private String choice(String name, String... choices) {
        String value = text(name).orElse(choices[0]);
        if (Arrays.stream(choices).noneMatch(value::equalsIgnoreCase)) {
            throw invalid("'" + value + "' is not a value of " + name + ". Use " + String.join(" or ", choices) + ".");
        }
        return value.toUpperCase(Locale.ROOT);
    }

    private static LakeviewsException invalid(String message) {
        return new LakeviewsException(CommonError.INVALID_PROPERTY, message);
    }
}
