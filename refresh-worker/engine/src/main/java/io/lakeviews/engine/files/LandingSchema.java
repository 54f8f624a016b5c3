package io.lakeviews.engine.files;

import com.google.common.collect.Sets;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns of a landing table, and what is known of their values. */
record LandingSchema(List<ColumnProfile> profiles, StructType data) {
    static final String FILE = "__filepath__";
    static final String LOADED_AT = "__loaded_at__";
    static final String LOAD = "__load__";
    static final LandingSchema EMPTY = new LandingSchema(List.of(), new StructType());

    static LandingSchema of(List<ColumnProfile> profiles, StructType stored) {
        return new LandingSchema(
                profiles,
                DataTypes.createStructType(
                        Arrays.stream(stored.fields()).limit(profiles.size()).toList()));
    }

    /** The data, the corrupt record if there is such a column, and then our own three. */
    StructType stored(FileOptions options) {
        return options.corruptColumn()
                .map(name -> data.add(name, DataTypes.StringType))
                .orElse(data)
                .add(FILE, DataTypes.StringType)
                .add(LOADED_AT, DataTypes.TimestampType)
                .add(LOAD, DataTypes.LongType);
    }

    /** The schema that also holds these files. */
    LandingSchema with(List<FileSurvey> files, FileOptions options) {
        Map<String, DataType> pinned = new HashMap<>();
        Map<String, ColumnProfile> columns = new LinkedHashMap<>();
        profiles.forEach(column -> columns.put(ColumnProfile.key(column.name()), column));
        StructType chosen = options.pinned();
        Arrays.stream(chosen.fields())
                .forEach(field -> pinned.put(
                        ColumnProfile.key(field.name()),
                        CharVarcharUtils.replaceCharVarcharWithString(field.dataType())));
        for (FileSurvey survey : files) {
            checkColumns(survey, options, columns.keySet());
            survey.columns()
                    .forEach(column -> columns.merge(
                            ColumnProfile.key(column.name()),
                            new ColumnProfile(
                                    column.name().strip(), column.spellings(), column.scale(), column.declared()),
                            (known, more) -> pinned.containsKey(ColumnProfile.key(known.name()))
                                    ? known
                                    : known.plus(more, survey.file().shown())));
        }
        for (StructField field : chosen.fields()) {
            if (!columns.containsKey(ColumnProfile.key(field.name()))
                    && files.stream().anyMatch(survey -> !survey.columns().isEmpty())
                    && profiles.isEmpty()) {
                throw new LakeviewsException(
                        CommonError.INVALID_PROPERTY,
                        "The option schema names " + field.name() + ", which no file has. They have "
                                + String.join(", ", columns.keySet()) + ".");
            }
            columns.putIfAbsent(ColumnProfile.key(field.name()), new ColumnProfile(field.name(), Map.of(), 0, null));
        }
        List<StructField> fields = new ArrayList<>();
        columns.forEach((key, column) -> fields.add(DataTypes.createStructField(
                column.name(), pinned.getOrDefault(key, type(column, fields.size(), files, options)), true)));
        return new LandingSchema(List.copyOf(columns.values()), DataTypes.createStructType(fields));
    }

    List<String> keptAsText() {
        return IntStream.range(0, profiles.size())
                .filter(i -> profiles.get(i).looksTyped() && data.apply(i).dataType() instanceof StringType)
                .mapToObj(i -> profiles.get(i).name())
                .toList();
    }

    private DataType type(ColumnProfile column, int position, List<FileSurvey> files, FileOptions options) {
        boolean loaded = position < profiles.size() && (!profiles.get(position).isEmpty() || options.hasFixedSchema());
        if (!loaded) {
            DataType type =
                    options.infersTypes() ? column.type(options.corruptColumn().isPresent()) : DataTypes.StringType;
            return type instanceof NullType ? DataTypes.StringType : type;
        }
        DataType old = data.apply(position).dataType();
        DataType wide = column.widened(old);
        if (options.hasFixedSchema() && !wide.equals(old) && column.declared() != null) {
            throw drift(
                    files.stream()
                            .filter(survey -> survey.columns().stream()
                                    .anyMatch(other ->
                                            ColumnProfile.key(other.name()).equals(ColumnProfile.key(column.name()))
                                                    && !old.json().equals(other.declared())))
                            .findFirst()
                            .orElseThrow(),
                    "has the column " + column.name() + " as " + wide.sql() + ", not " + old.sql());
        }
        return options.hasFixedSchema() ? old : wide;
    }

    private static void checkColumns(FileSurvey survey, FileOptions options, Set<String> known) {
        Set<String> names = survey.columns().stream()
                .map(column -> ColumnProfile.key(column.name()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Stream.concat(Stream.of(FILE, LOADED_AT, LOAD), options.corruptColumn().map(ColumnProfile::key).stream())
                .filter(names::contains)
                .findAny()
                .ifPresent(name -> {
                    throw survey.file().invalid(" has a column " + name + ", a name that Lakeviews needs. Rename it.");
                });
        if (options.hasFixedSchema() && !known.isEmpty() && !names.isEmpty()) {
            Sets.symmetricDifference(names, known).stream().findFirst().ifPresent(name -> {
                throw drift(survey, (names.contains(name) ? "has a new column " : "lacks the column ") + name);
            });
        }
    }

    private static LakeviewsException drift(FileSurvey survey, String difference) {
        return new LakeviewsException(
                ViewError.SCHEMA_DRIFT,
                survey.file().shown() + " " + difference
                        + ", and schema_mode is FIXED. Nothing was loaded. Fix the file, or use DYNAMIC.");
    }
}
