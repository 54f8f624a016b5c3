package io.lakeviews.engine.refresh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.Lake;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The places of one view: its table, and the hidden folder named by its id. */
public record ViewHome(Path table, Path hidden) {
    public static ViewHome of(Lake lake, TableName name, String id) {
        return new ViewHome(lake.table(name), lake.hidden(name, id));
    }

    /** Holds the stages and the quarantine. */
    public Path state() {
        return hidden.resolve("state");
    }

    /** The view's columns, then the names of the rules that the row breaks. */
    public Layout quarantine(StructType columns) {
        return Layout.plain(state(), columns.add("__violations__", DataTypes.createArrayType(DataTypes.StringType)));
    }

    public Path landing() {
        return hidden.resolve("landing");
    }

    /** Stops commands up to this one from bringing a dropped or moved table back. */
    void fence(long sequence) {
        Disk.prepareFolder(fences());
        ExclusiveLogStore.putIfAbsent(fences().resolve(Long.toString(sequence)), new byte[0]);
    }

    boolean isFenced(long sequence) {
        return Disk.children(fences()).stream()
                .map(file -> com.google.common.primitives.Longs.tryParse(
                        file.getFileName().toString()))
                .anyMatch(fence -> fence != null && fence >= sequence);
    }

    /** Exists while the table is being moved or deleted, which in object storage a crash can leave half done. */
    Path underWay(String work) {
        return hidden.resolve("under-way-v1-" + UUID.nameUUIDFromBytes(work.getBytes(UTF_8)));
    }

    private Path fences() {
        return hidden.resolve("fences-v1");
    }
}
