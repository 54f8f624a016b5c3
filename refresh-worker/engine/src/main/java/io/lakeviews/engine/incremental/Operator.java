package io.lakeviews.engine.incremental;

import com.google.common.collect.Sets;
import io.lakeviews.engine.scan.Lookup;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A step of a query, with its maintenance rule. Immutable; what belongs to one refresh is in the {@link Pass}. */
public interface Operator {
    /** A row of EXPLAIN. */
    record Description(String operator, String maintenance, String state) {}

    List<Attribute> output();

    List<Operator> inputs();

    /** True rows of the operator at that moment, among them all that the lookup asks for. */
    LogicalPlan rows(Pass pass, Moment moment, Lookup lookup);

    /** Empty if nothing changed. Call it through {@link Pass#change}, which remembers the answer. */
    Optional<Change> derive(Pass pass);

    Description describe();

    /** This operator and all beneath it, parents first, each once. */
    default List<Operator> tree() {
        Set<Operator> seen = Sets.newIdentityHashSet();
        return Stream.concat(Stream.of(this), inputs().stream().flatMap(input -> input.tree().stream()))
                .filter(seen::add)
                .toList();
    }
}
