package io.lakeviews.engine.files;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sorts what happened to a folder's files into rows to load and rows to remove. */
final class FolderChange {
    final List<FileSurvey> toLoad = new ArrayList<>();
    final Set<Long> removed = new LinkedHashSet<>();
    final Map<Long, Ledger.Entry> updated = new LinkedHashMap<>();

    /**
     * @param fresh the files whose size or time differs from the ledger's, or all if {@code reread}
     * @param gone the entries whose file is missing
     */
    FolderChange(Ledger ledger, List<FileSurvey> fresh, List<Ledger.Entry> gone, boolean keepsRows, boolean reread) {
        gone.forEach(entry -> leave(entry, keepsRows));
        List<FileSurvey> arrived = new ArrayList<>();
        for (FileSurvey survey : fresh) {
            SourceFile file = survey.file();
            Ledger.Entry old = ledger.present().get(file.path());
            if (old != null && old.digest().equals(survey.digest()) && !reread) {
                updated.put(old.id(), old.at(file));
            } else if (old != null
                    && file.size() >= old.size()
                    && file.digest(old.size()).equals(old.digest())) {
                removed.add(old.id());
                toLoad.add(survey);
            } else {
                Optional.ofNullable(old).ifPresent(overwritten -> leave(overwritten, keepsRows));
                arrived.add(survey);
            }
        }
        // A file that was moved, or put back, has its rows in the table already.
        ListMultimap<String, Ledger.Entry> homeless = ArrayListMultimap.create();
        if (keepsRows && !arrived.isEmpty()) {
            Stream.concat(ledger.vanished().stream(), updated.values().stream().filter(entry -> !entry.present()))
                    .forEach(entry -> homeless.put(entry.digest(), entry));
        }
        for (FileSurvey survey : arrived) {
            List<Ledger.Entry> same = homeless.get(survey.digest());
            Optional<Ledger.Entry> moved = same.isEmpty() ? Optional.empty() : Optional.of(same.remove(0));
            if (moved.isPresent() && !reread) {
                updated.put(moved.get().id(), moved.get().at(survey.file()));
            } else {
                moved.ifPresent(entry -> {
                    updated.remove(entry.id());
                    removed.add(entry.id());
                });
                toLoad.add(survey);
            }
        }
        if (!keepsRows) {
            ledger.vanished().forEach(entry -> removed.add(entry.id()));
        }
    }

    boolean changesRows() {
        return !toLoad.isEmpty() || !removed.isEmpty();
    }

    private void leave(Ledger.Entry entry, boolean keepsRows) {
        if (keepsRows) {
            updated.put(entry.id(), entry.vanished());
        } else {
            removed.add(entry.id());
        }
    }
}
