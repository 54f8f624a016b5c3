package io.lakeviews.engine.spark;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.storage.ExecutorSetup;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that depend on where Spark's tasks run. */
final class Cluster {
    /** The libraries that our tasks need and a Spark distribution lacks. Their files start with their group. */
    private static final Pattern SHIPPED = Pattern.compile(
            ".*/(io\\.(lakeviews|delta)|com\\.github\\.ben-manes|dev\\.failsafe|software\\.amazon|org\\.(reactivestreams|wildfly)|org\\.apache\\.hadoop\\.hadoop-(aws|azure))[^/]*\\.jar");

    private Cluster() {}

    /** With no master, tasks run in this process. */
    static Map<String, String> defaults(@Nullable String master) {
        if (master != null && !master.matches("local(\\[.*])?")) {
            return Map.of("spark.jars", shippedJars(), "spark.plugins", ExecutorSetup.class.getName());
        }
        int cores = Runtime.getRuntime().availableProcessors();
        return Map.of(
                // More slots than a job has tasks, so that a long job leaves some for short ones.
                "spark.master",
                "local[" + (2 * cores + 2) + "]",
                "spark.default.parallelism",
                Integer.toString(cores),
                "spark.sql.shuffle.partitions",
                Integer.toString(cores),
                "spark.sql.sources.parallelPartitionDiscovery.parallelism",
                Integer.toString(cores),
                "spark.driver.host",
                "127.0.0.1",
                "spark.driver.bindAddress",
                "127.0.0.1",
                // Spark's own ports would otherwise serve any local user.
                "spark.authenticate",
                "true");
    }

    private static String shippedJars() {
        return Stream.concat(
                        Stream.of(Cluster.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString()),
                        Cluster.class
                                .getClassLoader()
                                .resources("META-INF/MANIFEST.MF")
                                .map(manifest -> manifest.toString().replaceFirst("^jar:(.*)!/.*", "$1"))
                                .filter(SHIPPED.asMatchPredicate()))
                .collect(joining(","));
    }
}
