package io.lakeviews.catalog.core;

import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A view has a new name. Observers hear of it under the catalog's lock, before anything refreshes. */
public record Renamed(String viewId, TableName from, TableName to) {
    /** A name as a user wrote it, after the rename. It gains parts only if it needs them. */
    public String applyTo(String written, NameContext context) {
        if (!context.resolve(written).equals(from)) {
            return written;
        }
        List<String> full = to.parts();
        return IntStream.rangeClosed(Identifiers.split(written).size(), full.size())
                .mapToObj(length -> full.subList(full.size() - length, full.size()))
                .filter(parts -> context.resolve(parts).equals(to))
                .findFirst()
                .orElseThrow()
                .stream()
                .map(Identifiers::quoted)
                .collect(Collectors.joining("."));
    }
}
