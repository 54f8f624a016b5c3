package io.lakeviews.engine.statements;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.dataframes.DataFrameQuery;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.tables.LakePaths;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.classic.SparkSession;

/**
 * Rewrites a view so that it can be created in any lakehouse: it then reads that lakehouse wherever it read its own, and
 * the same places as before otherwise. Call it with the session active.
 */
public record PortableView(SparkSession session, LakePaths paths, ViewDefinition view) {
    /** New text for the characters up to {@code stop}. */
    private record Edit(int stop, String text) {}

    public ViewDefinition definition() {
        Map<String, String> options = null;
        String query = view.query();
        if (view.fileOptions() != null) {
            options = new TreeMap<>(view.fileOptions());
            options.replaceAll((key, value) ->
                    key.equalsIgnoreCase("path") ? paths.portable(value, view.context(), context()) : value);
        } else {
            query = DataFrameQuery.of(query)
                    .map(frame -> frame.respelled(session, view.context(), this::spelling)
                            .text())
                    .orElseGet(() -> respelled(requireNonNull(view.query())));
        }
        return view.withSource(context(), query, options);
    }

    /** Where the new text is to be read. */
    private NameContext context() {
        return isOwn(view.context())
                ? view.context()
                : NameContext.of(view.name().workspace(), view.name().lakehouse(), null);
    }

    private boolean isOwn(NameContext schema) {
        return schema.lakehouseName().equals(NameContext.of(view.name()).lakehouseName());
    }

    /** As it was written, if that will do. */
    private List<String> spelling(List<String> written, TableName table) {
        boolean own = isOwn(NameContext.of(table));
        if (context().resolve(written).equals(table) && (own ? written.size() <= 2 : written.size() > 2)) {
            return written;
        }
        return own ? List.of(table.schema(), table.table()) : table.parts();
    }

    private String respelled(String query) {
        LogicalPlan parsed = SqlText.query(session, query);
        NavigableMap<Integer, Edit> edits = new TreeMap<>();
        List<UnresolvedRelation> mentions = SqlText.tables(parsed);
        for (UnresolvedRelation mention : mentions) {
            List<String> written = Scala.list(mention.multipartIdentifier());
            List<String> spelling = spelling(written, view.context().resolve(written));
            if (!spelling.equals(written)) {
                edit(edits, mention.origin(), spelling, "");
            }
        }
        List<TableName> own = mentions.stream()
                .map(mention -> view.context().resolve(Scala.list(mention.multipartIdentifier())))
                .filter(table -> isOwn(NameContext.of(table)))
                .toList();
        Trees.expressions(parsed).forEach(part -> {
            if (part instanceof UnresolvedAttribute column) {
                shortened(Scala.list(column.nameParts()), own).ifPresent(name -> edit(edits, part.origin(), name, ""));
            } else if (part instanceof UnresolvedStar star && star.target().isDefined()) {
                shortened(Scala.list(star.target().get()), own)
                        .ifPresent(name -> edit(edits, part.origin(), name, ".*"));
            }
        });
        StringBuilder text = new StringBuilder(query);
        // Spark counts code points.
        edits.descendingMap()
                .forEach((start, edit) -> text.replace(
                        query.offsetByCodePoints(0, start), query.offsetByCodePoints(0, edit.stop() + 1), edit.text()));
        return text.toString();
    }

    /** A column's name without the lakehouse, if it starts with the long name of one of these tables. */
    private static Optional<List<String>> shortened(List<String> name, List<TableName> tables) {
        for (int length = Math.min(4, name.size()); length > 2; length--) {
            for (TableName table : tables) {
                if (sql(name.subList(0, length))
                        .equalsIgnoreCase(sql(table.parts().subList(4 - length, 4)))) {
                    return Optional.of(name.subList(length - 2, name.size()));
                }
            }
        }
        return Optional.empty();
    }

    private static void edit(Map<Integer, Edit> edits, Origin place, List<String> name, String suffix) {
        edits.put(
                (int) place.startIndex().get(), new Edit((int) place.stopIndex().get(), sql(name) + suffix));
    }

    private static String sql(List<String> name) {
        return name.stream().map(Identifiers::quoted).collect(joining("."));
    }
}
