package io.lakeviews.engine.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Formats;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Hidden tables that only their view reads. Each state is one immutable file that lists the data files, and counts
 * only once a commit of the view names it; so it needs no log of its own.
 */
public final class Manifests {
    private static final int FORMAT = 1;
    private static final Cache<Path, Stored.Table> KNOWN = Caffeine.newBuilder()
            .maximumWeight(500_000)
            .expireAfterAccess(Duration.ofSeconds(20))
            .<Path, Stored.Table>weigher((file, table) -> 50 + table.files().size())
            .build();

    record Manifest(int format, String schema, List<DataFile> files) {}

    private Manifests() {}

    public static Stored.Table read(Path folder, String name) {
        return KNOWN.get(folder.resolve(name), file -> {
            Manifest manifest =
                    Formats.read(Disk.unchecked(() -> Files.readString(file)), FORMAT, Manifest.class, file);
            return new Stored.Table(
                    Layout.plain(folder, (StructType) DataType.fromJson(manifest.schema())), manifest.files());
        });
    }

    /** Gives the name to record. */
    public static String write(Stored.Table table) {
        Path folder = table.layout().root();
        String name = Disk.writeNew(
                folder,
                ".json",
                Json.write(new Manifest(FORMAT, table.layout().schema().json(), table.files())));
        KNOWN.put(folder.resolve(name), table);
        return name;
    }
}
