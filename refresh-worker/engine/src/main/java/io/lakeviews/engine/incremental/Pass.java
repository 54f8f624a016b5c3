package io.lakeviews.engine.incremental;

import static java.util.Objects.requireNonNull;

import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.write.Stored;
import io.lakeviews.engine.write.TableEditor;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** One walk over a view's operators, from one state of its sources to another. Used by one thread. */
public final class Pass {
    /** A source at both moments. In a full build they are the same. */
    public record Source(TableState before, TableState after, CapturedChange change) {
        public static Source still(TableState state) {
            return new Source(state, state, new CapturedChange(List.of(), List.of(), List.of()));
        }
    }

    private final Runner runner;
    private final Scanner scanner;
    private final TableEditor editor;
    private final Operator root;
    private final List<Source> sources;
    private final Path stageFolder;
    private final IdentityHashMap<Stage, Stored.Table> oldStages;
    private final IdentityHashMap<Stage, Stored.Table> newStages = new IdentityHashMap<>();
    private final IdentityHashMap<Stage, Optional<Rows>> revisions = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<Change>> changes = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<Rows>> changedRows = new IdentityHashMap<>();
    private long rowsRead;

    /** A stage with no old rows is built when it is first read. */
    public Pass(
            Runner runner,
            Scanner scanner,
            Operator root,
            List<Source> sources,
            Path stageFolder,
            IdentityHashMap<Stage, Stored.Table> oldStages) {
        this.runner = runner;
        this.scanner = scanner;
        this.editor = new TableEditor(runner, scanner);
        this.root = root;
        this.sources = sources;
        this.stageFolder = stageFolder;
        this.oldStages = oldStages;
    }

    public Runner runner() {
        return runner;
    }

    public Scanner scanner() {
        return scanner;
    }

    /** The rows of the source files opened so far. */
    public long rowsRead() {
        return rowsRead;
    }

    public Optional<Change> change(Operator operator) {
        return remembered(changes, operator, () -> operator.derive(this));
    }

    /** The change, computed; empty if it has no rows. */
    public Optional<Rows> changedRows(Operator operator) {
        return remembered(
                changedRows,
                operator,
                () -> change(operator).map(change -> runner.run(change.plan())).filter(rows -> !rows.isEmpty()));
    }

    /** Brings the stage up to date if that has not been done. */
    public Stored.Table newState(Stage stage) {
        return remembered(newStages, stage, () -> {
            Stored.Table old = oldStages.get(stage);
            if (old == null) {
                Layout layout = Layout.plain(stageFolder, schema(stage));
                return new Stored.Table(layout, editor.append(layout, stage.compute(this)));
            }
            return revision(stage)
                    .map(rows -> old.after(editor.delete(Stored.of(old), runner.filter(rows, Change.IS_DELETE))
                            .get(0)
                            .plus(FileChange.replacing(
                                    List.of(),
                                    editor.append(
                                            old.layout(),
                                            runner.filter(rows, Change.IS_INSERT)
                                                    .plan())))))
                    .orElse(old);
        });
    }

    /** Stored columns are named by position, since a query's own names may repeat. */
    public static StructType schema(Stage stage) {
        List<Attribute> columns = stage.output();
        return DataTypes.createStructType(IntStream.range(0, columns.size())
                .mapToObj(
                        i -> DataTypes.createStructField("c" + i, columns.get(i).dataType(), true))
                .toList());
    }

    Stored stored(Stage stage, Moment moment) {
        return Stored.of(moment == Moment.OLD ? requireNonNull(oldStages.get(stage)) : newState(stage));
    }

    Optional<Rows> revision(Stage stage) {
        return remembered(
                revisions,
                stage,
                () -> stage.revise(this, stored(stage, Moment.OLD)).filter(rows -> !rows.isEmpty()));
    }

    Source source(int index) {
        return sources.get(index);
    }

    LogicalPlan scanSource(Scanner.Request request) {
        LogicalPlan scan = scanner.scan(request);
        rowsRead += Runner.inputRows(scan);
        return scan;
    }

    /** Refuses to pass off a recompute of the whole query as incremental. */
    void beforeRecomputing(Operator input, String why) {
        if (ReadSource.allBeneath(input, root)) {
            throw new FullRefreshNeeded(Reason.NO_KEY, why);
        }
    }

    /** Not computeIfAbsent: the work asks for other entries of the same map. */
    private static <K, V> V remembered(Map<K, V> known, K key, Supplier<V> work) {
        V value = known.get(key);
        if (value == null) {
            value = work.get();
            known.put(key, value);
        }
        return value;
    }
}
