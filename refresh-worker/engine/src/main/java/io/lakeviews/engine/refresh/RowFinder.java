package io.lakeviews.engine.refresh;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.incremental.AffectedKeys;
import io.lakeviews.engine.incremental.FullRefreshNeeded;
import io.lakeviews.engine.incremental.Netting;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.ValueSet;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.write.Stored;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/** Finds the stored position of each row that is to be deleted. Of equal rows it finds as many as are deleted. */
final class RowFinder {
    private static final int PROBE_COLUMNS = 3;

    private RowFinder() {}

    /** {@code hint} are columns said to identify a row; it may be empty. */
    static Rows locate(
            Pass pass,
            Stored stored,
            List<Attribute> columns,
            List<Attribute> identity,
            List<Attribute> hint,
            Rows deletes) {
        Runner runner = pass.runner();
        AffectedKeys keys = AffectedKeys.of(deletes, hint.isEmpty() ? mostSelective(deletes, identity) : hint);
        Function<List<Attribute>, LogicalPlan> candidates = wanted -> keys.select(
                keys.keys(),
                lookup ->
                        stored.scan(pass.scanner(), columns, Plans.concat(wanted, List.of(Scanner.POSITION)), lookup));
        if (!keys.keys().isEmpty()) {
            // Every deleted row is among the candidates. If they are no more, the other columns need not be read.
            Rows narrow = runner.run(candidates.apply(keys.keys()));
            if (narrow.count() == deletes.count()) {
                return narrow;
            }
        }
        Rows found = Netting.claimed(
                runner,
                runner.run(Netting.against(Plans.project(deletes.plan(), identity), candidates.apply(identity))),
                identity);
        if (found.count() != deletes.count()) {
            throw new FullRefreshNeeded(
                    Reason.INCREMENTAL_FAILED,
                    (deletes.count() - found.count()) + " rows to delete were not found in the view.");
        }
        return found;
    }

    private static List<Attribute> mostSelective(Rows deletes, List<Attribute> identity) {
        List<Attribute> usable = identity.stream()
                .filter(column -> ValueSet.supports(column.dataType()))
                .toList();
        if (deletes.local().isEmpty()) {
            return usable;
        }
        // Numbers are far quicker to read than texts.
        Map<Attribute, Integer> score = Maps.toMap(
                usable,
                column -> deletes.values(column).orElseThrow().size()
                        * (column.dataType() instanceof StringType ? 1 : 4));
        return usable.stream()
                .sorted(Comparator.comparing(score::get).reversed())
                .limit(PROBE_COLUMNS)
                .toList();
    }
}
