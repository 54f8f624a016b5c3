package io.lakeviews.catalog.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.Formats;
import io.lakeviews.lake.Lake;
import io.lakeviews.support.ServerConfig;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jboss.logging.Logger;

/**
 * Schedules, pauses and execution definitions. The database holds them, and each has a copy in its lakehouse, so that
 * they outlive the database. A copy that is owed is noted in the same transaction as the change. Thread-safe.
 */
@Singleton
public class Arrangements {
    private static final Logger LOG = Logger.getLogger(Arrangements.class);
    private static final int FORMAT = 1;
    private static final String FOLDER = "arrangements";
    private static final List<CatalogStore.Kind> KINDS =
            List.of(CatalogStore.Kind.SCHEDULE, CatalogStore.Kind.PAUSE, CatalogStore.Kind.DEFINITION);

    /** The content of one file. */
    public record Copy(int format, CatalogStore.Kind kind, String id, JsonNode body) {
        static Copy of(CatalogStore.Kind kind, Object document) {
            JsonNode body = Json.read(Json.write(document), JsonNode.class);
            if (body instanceof ObjectNode fields) {
                // They change each time that a schedule fires, and can be worked out.
                fields.remove("nextTimes");
            }
            return new Copy(FORMAT, kind, body.isObject() ? body.path("id").asText() : body.asText(), body);
        }

        public <T> T as(Class<T> type) {
            return Json.read(body.toString(), type);
        }

        public NameContext lakehouse() {
            if (kind == CatalogStore.Kind.PAUSE) {
                List<String> parts = Identifiers.split(id);
                return NameContext.of(parts.get(0), parts.get(1), null);
            }
            JsonNode place = kind == CatalogStore.Kind.DEFINITION ? body.path("lakehouse") : body;
            return NameContext.of(
                    place.path("workspace").asText(), place.path("lakehouse").asText(), null);
        }
    }

    /** A file that is yet to be written, or deleted. */
    record Owed(Copy copy, boolean deleted) {}

    private final CatalogStore store;
    private final Lake lake;
    private final Map<String, Copy> current = new ConcurrentSkipListMap<>();
    private final Map<String, Owed> owed = new ConcurrentHashMap<>();
    private final Object copying = new Object();

    public Arrangements(CatalogStore store, ServerConfig server) {
        this.store = store;
        this.lake = server.openLake();
        KINDS.forEach(kind -> store.all(kind, JsonNode.class).stream()
                .map(document -> Copy.of(kind, document))
                .forEach(copy -> current.put(key(copy), copy)));
        store.all(CatalogStore.Kind.OWED_COPY, Owed.class).forEach(file -> owed.put(key(file.copy()), file));
    }

    public <T> List<T> all(CatalogStore.Kind kind, Class<T> type) {
        return current.values().stream()
                .filter(copy -> copy.kind() == kind)
                .map(copy -> copy.as(type))
                .toList();
    }

    /** The document is a paused name, or has the field {@code id}. */
    public synchronized void put(CatalogStore.Kind kind, Object document) {
        Copy copy = Copy.of(kind, document);
        if (!copy.equals(current.put(key(copy), copy))) {
            owe(new Owed(copy, false));
        }
        store.put(kind, copy.id(), document);
    }

    public synchronized void delete(CatalogStore.Kind kind, String id) {
        Copy copy = current.remove(key(kind, id));
        if (copy != null) {
            owe(new Owed(copy, true));
        }
        store.delete(kind, id);
    }

    /** Stores the changes. A copy that the lake does not take is tried again at the next call. */
    public void flush() {
        store.flush();
        synchronized (copying) {
            if (owed.isEmpty()) {
                return;
            }
            Map.copyOf(owed).forEach((key, file) -> {
                try {
                    write(file);
                    settle(key, file);
                } catch (UncheckedIOException | LakeviewsException e) {
                    LOG.warnf(
                            "The lake has no copy of the %s %s yet: %s",
                            file.copy().kind(), file.copy().id(), e.getMessage());
                }
            });
        }
        store.flush();
    }

    /** For what the first release stored. A copy that exists stays, since the database may be an old backup. */
    public void copyMissing() {
        current.forEach((key, copy) -> {
            if (!Disk.isFile(file(copy))) {
                synchronized (this) {
                    if (copy.equals(current.get(key))) {
                        owe(new Owed(copy, false));
                    }
                }
            }
        });
        flush();
    }

    /** The copies that the database lacks, or holds in an older form. OneLake lists only the named workspace. */
    public List<Copy> lost(String workspace) {
        flush();
        return lake.lakehouses(workspace).stream()
                .flatMap(lakehouse -> Disk.children(folder(lakehouse)).stream()
                        .filter(file -> file.getFileName().toString().matches("\\w.*\\.json"))
                        .map(Arrangements::read)
                        // A lakehouse that was copied from another has that one's files.
                        .filter(copy -> copy.lakehouse().equals(lakehouse)))
                .filter(copy -> !owed.containsKey(key(copy)) && !Objects.equals(copy, current.get(key(copy))))
                .toList();
    }

    private static Copy read(Path file) {
        try {
            Copy copy = Formats.read(Disk.unchecked(() -> Files.readString(file)), FORMAT, Copy.class, file);
            com.google.common.base.Preconditions.checkArgument(
                    copy.kind() != null && KINDS.contains(copy.kind()) && copy.id() != null && copy.body() != null);
            return copy;
        } catch (IllegalArgumentException e) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    file + " holds no schedule, pause or execution definition. Mend or remove it, and recover again.",
                    e);
        }
    }

    private void owe(Owed file) {
        owed.put(key(file.copy()), file);
        store.put(CatalogStore.Kind.OWED_COPY, key(file.copy()), file);
    }

    private synchronized void settle(String key, Owed written) {
        if (owed.remove(key, written)) {
            store.delete(CatalogStore.Kind.OWED_COPY, key);
        }
    }

    private void write(Owed owing) {
        Copy copy = owing.copy();
        Path file = file(copy);
        if (owing.deleted()) {
            Disk.unchecked(() -> Files.deleteIfExists(file));
        } else if (lake.has(copy.lakehouse())) {
            Disk.prepareFolder(folder(copy.lakehouse()));
            ExclusiveLogStore.put(file, Json.write(copy).getBytes(UTF_8));
        }
    }

    private Path file(Copy copy) {
        return folder(copy.lakehouse()).resolve(key(copy) + ".json");
    }

    private Path folder(NameContext lakehouse) {
        return lake.hidden(lakehouse.resolve(FOLDER), FOLDER);
    }

    private static String key(Copy copy) {
        return key(copy.kind(), copy.id());
    }

    /** A paused name may be too long for a file, or hold any character. */
    private static String key(CatalogStore.Kind kind, String id) {
        return kind.name().toLowerCase(java.util.Locale.ROOT) + "-" + UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
    }
}
