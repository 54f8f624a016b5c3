package io.lakeviews.engine.files;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * What has been seen of a column, which decides its type.
 *
 * @param spellings how many of its texts had each
 * @param scale the most digits after a point
 * @param declared the JSON of its type in Parquet files
 */
record ColumnProfile(
        String name,
        Map<Spelling, Long> spellings,
        int scale,
        @Nullable String declared) implements Serializable {
    /** Counts the texts of one column. */
    @SuppressWarnings("EnumOrdinal") // It runs for every field, and the ordinals never leave it.
    static final class Counter {
        private static final int ENOUGH_TEXTS = 100;

        private final long[] counts = new long[Spelling.values().length];
        private int scale;

        /** Unless every value counts, it stops once it has seen enough texts to describe the column. */
        void add(String written, TextValues values, boolean countsAll) {
            if ((counts[Spelling.TEXT.ordinal()] + counts[Spelling.AMBIGUOUS.ordinal()] > ENOUGH_TEXTS && !countsAll)
                    || values.isNull(written)
                    || written.isBlank()) {
                return;
            }
            String text = written.strip();
            Spelling spelling = values.spelling(text);
            counts[spelling.ordinal()]++;
            if (spelling.isNumber() && text.indexOf('.') >= 0) {
                scale = Math.max(scale, text.length() - text.indexOf('.') - 1);
            }
        }

        ColumnProfile profile(String name) {
            return new ColumnProfile(
                    name,
                    Arrays.stream(Spelling.values())
                            .filter(spelling -> counts[spelling.ordinal()] > 0)
                            .collect(Collectors.toMap(spelling -> spelling, spelling -> counts[spelling.ordinal()])),
                    scale,
                    null);
        }
    }

    static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    boolean isEmpty() {
        return spellings.isEmpty() && declared == null;
    }

    ColumnProfile plus(ColumnProfile other, String file) {
        Map<Spelling, Long> both = new TreeMap<>(spellings);
        other.spellings.forEach((spelling, count) -> both.merge(spelling, count, Long::sum));
        String type = declared == null ? other.declared : declared;
        if (declared != null && other.declared != null && !declared.equals(other.declared)) {
            DataType mine = DataType.fromJson(declared);
            DataType theirs = DataType.fromJson(other.declared);
            type = Widening.common(mine, theirs)
                    .orElseThrow(() -> new LakeviewsException(
                            ViewError.SCHEMA_DRIFT,
                            file + " has the column " + name + " as " + theirs.sql() + ", and other files as "
                                    + mine.sql() + ". Fix the file, or choose one type with the option schema."))
                    .json();
        }
        return new ColumnProfile(name, both, Math.max(scale, other.scale), type);
    }

    /** The type that holds every value, or with {@code byMajority} the type of most of them. */
    DataType type(boolean byMajority) {
        if (declared != null) {
            return DataType.fromJson(declared);
        }
        long all = count(spelling -> true);
        long needed = byMajority ? all / 2 + 1 : all;
        if (all == 0 || has(Spelling.CODE)) {
            return DataTypes.StringType;
        }
        if (count(Spelling::isNumber) >= needed) {
            return number();
        }
        if (count(spelling -> spelling == Spelling.DATE || spelling == Spelling.TIMESTAMP) >= needed) {
            return time();
        }
        return count(Spelling.BOOLEAN::equals) >= needed ? DataTypes.BooleanType : DataTypes.StringType;
    }

    /** The type of a column that is loaded as {@code old}: it only ever widens, and never to text. */
    DataType widened(DataType old) {
        DataType wanted = declared != null
                ? type(false)
                : old instanceof NumericType ? number() : old instanceof DateType ? time() : old;
        return wanted instanceof StringType ? old : wanted;
    }

    /** Whether most of its values look like something other than words. */
    boolean looksTyped() {
        return 2 * count(Spelling.TEXT::equals) < count(spelling -> true);
    }

    private DataType number() {
        if (has(Spelling.PRECISE) || (has(Spelling.BIG_LONG) && has(Spelling.DOUBLE))) {
            // The rest of the 38 digits must hold a long.
            return scale <= 19 ? new DecimalType(DecimalType.MAX_PRECISION(), scale) : DataTypes.StringType;
        }
        return has(Spelling.DOUBLE)
                ? DataTypes.DoubleType
                : has(Spelling.LONG) || has(Spelling.BIG_LONG) ? DataTypes.LongType : DataTypes.IntegerType;
    }

    private DataType time() {
        return has(Spelling.TIMESTAMP) ? DataTypes.TimestampType : DataTypes.DateType;
    }

    private boolean has(Spelling spelling) {
        return spellings.containsKey(spelling);
    }

    private long count(Predicate<Spelling> kind) {
        return spellings.entrySet().stream()
                .filter(entry -> kind.test(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
