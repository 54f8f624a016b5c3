package io.lakeviews.engine.incremental;

import static java.util.stream.Collectors.joining;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.scan.Slice;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * One mention of a source table. Its change comes from the table's log, and is netted at once, so that a rewritten
 * file or an update to a column that nobody reads goes no further.
 *
 * @param source its index among the view's sources
 * @param filters conditions that its parent applies; here they only skip files
 */
public record ReadSource(int source, String name, List<Attribute> output, List<Expression> filters)
        implements Operator {
    private static final StructField CHANGE_TYPE =
            DataTypes.createStructField("_change_type", DataTypes.StringType, true);

    /** Whether computing the operator reads every source of the view, with no stage in between. */
    public static boolean allBeneath(Operator operator, Operator root) {
        return unstaged(operator).distinct().count()
                == root.tree().stream().filter(ReadSource.class::isInstance).count();
    }

    static Stream<Operator> unstaged(Operator operator) {
        if (operator instanceof ReadSource) {
            return Stream.of(operator);
        }
        return operator instanceof Stage
                ? Stream.empty()
                : operator.inputs().stream().flatMap(ReadSource::unstaged);
    }

    @Override
    public List<Operator> inputs() {
        return List.of();
    }

    @Override
    public LogicalPlan rows(Pass pass, Moment moment, Lookup lookup) {
        TableState state = moment == Moment.OLD
                ? pass.source(source).before()
                : pass.source(source).after();
        return scan(pass, Slice.whole(state.files().values()), lookup);
    }

    @Override
    public Optional<Change> derive(Pass pass) {
        CapturedChange captured = pass.source(source).change();
        List<Change> terms = new ArrayList<>();
        if (!captured.inserted().isEmpty()) {
            terms.add(new Change(Change.signed(scan(pass, captured.inserted(), Lookup.EVERYTHING), 1), true));
        }
        if (!captured.deleted().isEmpty()) {
            terms.add(new Change(Change.signed(scan(pass, captured.deleted(), Lookup.EVERYTHING), -1), false));
        }
        if (!captured.feed().isEmpty()) {
            terms.add(new Change(feed(pass, captured.feed()), false));
        }
        if (captured.onlyInserts()) {
            return Change.sum(terms);
        }
        Rows net = Netting.cancel(
                pass.runner(), pass.runner().run(Change.sum(terms).orElseThrow().plan()), output);
        return net.isEmpty() ? Optional.empty() : Optional.of(new Change(net.plan(), false));
    }

    @Override
    public Description describe() {
        return new Description(
                "Read " + name + " (" + output.stream().map(Attribute::name).collect(joining(", ")) + ")",
                "Changes come from its Delta log; other columns do not matter.",
                "");
    }

    /** Both moments are read by today's schema, which is the same in these columns or the refresh would be full. */
    public List<StructField> fields(Layout layout) {
        return output.stream()
                .map(column -> layout.schema().apply(column.name()))
                .toList();
    }

    private LogicalPlan scan(Pass pass, List<Slice> slices, Lookup lookup) {
        Layout layout = pass.source(source).after().layout();
        return pass.scanSource(new Scanner.Request(layout, slices, fields(layout), output, lookup, filters));
    }

    private LogicalPlan feed(Pass pass, List<DataFile> files) {
        Layout layout = pass.source(source).after().layout();
        Attribute type = Expressions.column(CHANGE_TYPE.name(), CHANGE_TYPE.dataType());
        LogicalPlan rows = pass.scanSource(new Scanner.Request(
                layout,
                Slice.whole(files),
                Plans.concat(fields(layout), List.of(CHANGE_TYPE)),
                Plans.concat(output, List.of(type)),
                Lookup.EVERYTHING,
                filters));
        Expression came = new In(
                type, Scala.seq(List.of(Expressions.literal("insert"), Expressions.literal("update_postimage"))));
        return Plans.project(
                rows,
                Plans.concat(
                        output,
                        List.of(Expressions.as(
                                new If(came, Expressions.literal(1), Expressions.literal(-1)), Change.SIGN))));
    }
}
