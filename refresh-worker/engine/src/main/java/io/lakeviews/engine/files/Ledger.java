package io.lakeviews.engine.files;

import io.lakeviews.contracts.json.Json;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Formats;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The files whose rows a landing table holds. It is stored as a chain of immutable pages, each a change to those before
 * it; the table's commit names the chain. Not thread-safe.
 */
final class Ledger {
    private static final int FORMAT = 1;
    private static final int MAX_PAGES = 100;

    /**
     * One load of one file.
     *
     * @param present false once the file has gone or been overwritten while its rows stay
     */
    record Entry(long id, String path, long size, Instant modified, String digest, boolean present) {
        Entry vanished() {
            return new Entry(id, path, size, modified, digest, false);
        }

        Entry at(SourceFile file) {
            return new Entry(id, file.path(), size, file.modified(), digest, true);
        }
    }

    record Page(int format, List<Entry> put, List<Long> removed) {}

    private final Path folder;
    private final List<String> pages = new ArrayList<>();
    private final Map<Long, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Entry> present = new HashMap<>();
    private final Map<Long, Entry> vanished = new LinkedHashMap<>();

    Ledger(Path landing) {
        this.folder = landing.resolve("_files");
    }

    /** Reads only the pages that it has not seen. */
    Ledger advanceTo(List<String> chain) {
        if (chain.size() < pages.size() || !chain.subList(0, pages.size()).equals(pages)) {
            Stream.of(entries, present, vanished).forEach(Map::clear);
            pages.clear();
        }
        for (String name : chain.subList(pages.size(), chain.size())) {
            Page page = Formats.read(
                    Disk.unchecked(() -> Files.readString(folder.resolve(name))), FORMAT, Page.class, folder);
            page.removed().forEach(this::remove);
            page.put().forEach(entry -> remove(entry.id()));
            for (Entry entry : page.put()) {
                entries.put(entry.id(), entry);
                if (entry.present()) {
                    present.put(entry.path(), entry);
                } else {
                    vanished.put(entry.id(), entry);
                }
            }
            pages.add(name);
        }
        return this;
    }

    Collection<Entry> all() {
        return entries.values();
    }

    Map<String, Entry> present() {
        return present;
    }

    Collection<Entry> vanished() {
        return vanished.values();
    }

    /** Writes the change, and gives the chain for a commit to name. */
    List<String> write(Collection<Entry> put, Collection<Long> removed) {
        if (pages.size() < MAX_PAGES) {
            return Plans.concat(pages, List.of(write(new Page(FORMAT, List.copyOf(put), List.copyOf(removed)))));
        }
        Map<Long, Entry> merged = new LinkedHashMap<>(entries);
        removed.forEach(merged::remove);
        put.forEach(entry -> merged.put(entry.id(), entry));
        // What is older than this chain's first page has been of no use since that page was written.
        Instant start = Disk.modified(folder.resolve(pages.get(0)));
        Disk.children(folder).stream()
                .filter(page -> Disk.modified(page).isBefore(start))
                .forEach(Disk::deleteQuietly);
        return List.of(write(new Page(FORMAT, List.copyOf(merged.values()), List.of())));
    }

    private String write(Page page) {
        return Disk.writeNew(folder, ".json", Json.write(page));
    }

    private void remove(long id) {
        Entry old = entries.remove(id);
        vanished.remove(id);
        if (old != null) {
            present.remove(old.path(), old);
        }
    }
}
