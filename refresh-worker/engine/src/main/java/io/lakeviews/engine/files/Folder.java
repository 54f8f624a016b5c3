package io.lakeviews.engine.files;

import io.lakeviews.contracts.names.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;

/**
 * A folder, or one file, that is loaded into a landing table.
 *
 * @param ofView whether a file view reads it, and so sees each row's file and load time
 */
public record Folder(TableName name, Path location, FileOptions options, ZoneId zone, Path landing, boolean ofView) {
    /** The file's path in the form in which the folder's was written. */
    String shown(String file) {
        return file.isEmpty() || options.path().endsWith("/") ? options.path() + file : options.path() + "/" + file;
    }

    /** A single file is always loaded whole. */
    FileOptions.Mode mode() {
        return Files.isRegularFile(location) ? FileOptions.Mode.FULL : options.mode();
    }
}
