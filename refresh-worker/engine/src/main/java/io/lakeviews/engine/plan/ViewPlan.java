package io.lakeviews.engine.plan;

import io.lakeviews.engine.incremental.Explained;
import io.lakeviews.engine.incremental.Operator;
import io.lakeviews.engine.incremental.Stage;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.StructType;

/**
 * A view's query, compiled for one schema of its sources and one reading of the clock. It knows no files.
 *
 * @param stages those with a hidden table, in the order in which they are recorded
 * @param stamps the ordinals of the columns that say when a row was written
 * @param uniqueKeys those of REFRESH_HINT and UNIQUE
 * @param alwaysFull why no change can be applied incrementally, if that is so
 * @param correlatedStages whether it has both stages and a correlated subquery
 */
public record ViewPlan(
        Operator root,
        List<Stage> stages,
        StructType schema,
        List<String> partitionColumns,
        Checks checks,
        List<Integer> stamps,
        List<UniqueKey> uniqueKeys,
        ViewClock clock,
        Optional<Explained> alwaysFull,
        boolean correlatedStages,
        Fingerprint fingerprint) {
    public record UniqueKey(String rule, List<Integer> ordinals) {}

    /** The stage whose stored rows are the view's own, if it has one. */
    public Optional<Stage> ownStage() {
        return root instanceof Stage stage && stages.stream().noneMatch(hidden -> hidden == root)
                ? Optional.of(stage)
                : Optional.empty();
    }

    /** The columns that tell one row from another. */
    public List<Attribute> identity() {
        List<Attribute> columns = root.output();
        return IntStream.range(0, columns.size())
                .filter(i -> !stamps.contains(i))
                .mapToObj(columns::get)
                .toList();
    }
}
