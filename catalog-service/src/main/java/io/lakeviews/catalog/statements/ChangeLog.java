package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.store.CatalogStore;
import io.lakeviews.contracts.api.DefinitionChange;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.support.http.Caller;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Records who changes definitions. The record is stored first, so that no change can lack one. */
@Singleton
class ChangeLog {
    private static final int MAX_TEXT = 10_000;
    private static final Pattern CREDENTIALS =
            Pattern.compile("(?i)(?<=://)[^/@:\\s]{0,200}:[^@\\s]{1,200}(?=@)|(?<=sig=|signature=)[^&'\"\\s]+");

    private final CatalogStore store;

    ChangeLog(CatalogStore store) {
        this.store = store;
    }

    <T> T recorded(Caller caller, String statement, Supplier<T> change) {
        String id = UUID.randomUUID().toString();
        Instant at = Instant.now();
        String text = CREDENTIALS
                .matcher(com.google.common.base.Ascii.truncate(statement, MAX_TEXT, "..."))
                .replaceAll("***");
        java.util.function.Consumer<String> record =
                outcome -> store.put(new DefinitionChange(id, at, caller.name(), text, outcome));
        record.accept("Started");
        store.flush();
        try {
            T result = change.get();
            record.accept("Done");
            return result;
        } catch (LakeviewsException e) {
            record.accept(e.failure().code());
            throw e;
        }
    }
}
