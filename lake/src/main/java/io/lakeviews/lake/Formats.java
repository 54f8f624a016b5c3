package io.lakeviews.lake;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import java.nio.file.Path;

/** Guards against reading what a later release stored. */
public final class Formats {
    record Versioned(int format) {}

    private Formats() {}

    /** The JSON has its version in a field named {@code format}. */
    public static <T> T read(String json, int known, Class<T> type, Path where) {
        int found = Json.read(json, Versioned.class).format();
        if (found > known) {
            throw new LakeviewsException(
                    ViewError.UNKNOWN_FORMAT,
                    where.getFileName() + " was stored in format " + found + ", and this release reads up to " + known
                            + ". Upgrade Lakeviews.");
        }
        return Json.read(json, type);
    }
}
