package io.lakeviews.engine.files;

import static java.util.Objects.requireNonNull;

import io.lakeviews.engine.delta.TableState;
import io.lakeviews.lake.Formats;
import io.lakeviews.lake.Places;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a landing table's commit records beside the rows.
 *
 * @param location the folder that was read
 * @param parsing the options that it was read with
 * @param ledger the pages of its {@link Ledger}
 */
record LandingState(
        int format,
        String location,
        Map<String, String> parsing,
        FileOptions.Mode mode,
        List<ColumnProfile> columns,
        long nextLoad,
        List<String> ledger) {
    static final int FORMAT = 1;
    static final String DOMAIN = "io.lakeviews.landing";

    static LandingState of(TableState table) {
        return Formats.read(requireNonNull(table.domains().get(DOMAIN)), FORMAT, LandingState.class, table.root());
    }

    /** The loaded files that have left the folder. */
    Stream<Ledger.Entry> vanished(Ledger files) {
        return files.all().stream()
                .filter(entry ->
                        !entry.present() || !Files.exists(Places.of(location).resolve(entry.path())));
    }

    /** The files whose rows exist only in the landing table. */
    List<Ledger.Entry> irreplaceable(Ledger files) {
        return mode == FileOptions.Mode.APPEND_ONLY ? vanished(files).toList() : List.of();
    }
}
