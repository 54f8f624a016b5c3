package io.lakeviews.engine.spark;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.util.regex.Pattern;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.sources.DeltaSQLConf$;

/**
 * The Spark settings that a user may choose. Spark copies every session setting into Hadoop's, and some name classes
 * or paths, so only those that shape a query's meaning or plan get through.
 */
public final class UserSettings {
    private static final String TABLE_DEFAULTS = "spark.databricks.delta.properties.defaults.";
    private static final Pattern OPEN = Pattern.compile("spark\\.sql\\..*|spark\\.databricks\\.delta\\.("
            + "schema\\.autoMerge|retentionDurationCheck|optimizeWrite|autoCompact|optimize|merge|commitInfo)\\..*");
    private static final Pattern CLOSED = Pattern.compile("(?i).*(class|provider|path|dir(?!ect)|location|catalog"
            + "|extension|listener|streaming|python|artifact|runSQLOnFiles|variable\\.substitute|scripting"
            + "|sources\\.(default|useV1SourceList|commit)|ignore(Missing|Corrupt)Files|redaction|maven).*");

    static {
        // Delta registers its settings with Spark when this class loads.
        DeltaSQLConf$.MODULE$.DELTA_SNAPSHOT_PARTITIONS().key();
    }

    private UserSettings() {}

    public static boolean allows(SparkSession session, String key) {
        return key.startsWith(TABLE_DEFAULTS)
                || (OPEN.matcher(key).matches()
                        && !CLOSED.matcher(key).matches()
                        && session.conf().isModifiable(key));
    }

    public static void set(SparkSession session, String key, String value) {
        if (!allows(session, key)) {
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    key + " is not a Spark SQL setting that can be chosen here. Check its spelling; settings that"
                            + " name classes or paths, and those of the whole server, belong to the operator.");
        }
        try {
            session.conf().set(key, value);
        } catch (IllegalArgumentException e) {
            throw new LakeviewsException(
                    CommonError.INVALID_PROPERTY,
                    "'" + value + "' is not a value of " + key + ": " + e.getMessage(),
                    e);
        }
    }
}
