package io.lakeviews.engine.refresh;

import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.Layout;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.incremental.AffectedKeys;
import io.lakeviews.engine.incremental.Change;
import io.lakeviews.engine.incremental.Moment;
import io.lakeviews.engine.incremental.Netting;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.write.RowWriter;
import io.lakeviews.engine.write.Stored;
import io.lakeviews.engine.write.TableEditor;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Places;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** Writes the files for one refresh of a view and its quarantine. Commits nothing. */
final class ViewWriter {

    /** {@code inserted} and {@code deleted} count rows of the query's result, dropped ones included. */
    record Edit(FileChange view, FileChange quarantine, CheckedWriter.Written inserted, CheckedWriter.Written deleted) {
        static Edit none(int rules) {
            return new Edit(
                    FileChange.NONE,
                    FileChange.NONE,
                    CheckedWriter.Written.none(rules),
                    CheckedWriter.Written.none(rules));
        }
    }

    private final Pass pass;
    private final ViewPlan plan;
    private final TableMetadata table;
    private final Stored.Table view;
    private final Stored.Table quarantine;
    private final TableEditor editor;

    ViewWriter(Pass pass, ViewPlan plan, TableMetadata table, Stored.Table view, Stored.Table quarantine) {
        this.pass = pass;
        this.plan = plan;
        this.table = table;
        this.view = view;
        this.quarantine = quarantine;
        this.editor = new TableEditor(pass.runner(), pass.scanner());
    }

    Edit rebuild() {
        CheckedWriter.Written written = insert(plan.ownStage()
                .map(stage -> stage.compute(pass))
                .orElseGet(() -> plan.root().rows(pass, Moment.NEW, Lookup.EVERYTHING)));
        return checked(new Edit(
                FileChange.replacing(view.files(), written.kept()),
                FileChange.replacing(quarantine.files(), written.dropped()),
                written,
                CheckedWriter.Written.none(rules().size())));
    }

    /**
     * A rebuild that writes no rows: the view gets hard links to its landing table's files, whose two extra columns
     * readers ignore. Empty if the rows need checking or another layout, or lie in object storage.
     */
    Optional<Edit> share(TableState landing) {
        Layout layout = view.layout();
        if (Places.isRemote(layout.root())
                || !rules().isEmpty()
                || !plan.uniqueKeys().isEmpty()
                || !layout.equals(Layout.plain(layout.root(), plan.schema()))
                || landing.files().values().stream().anyMatch(file -> file.deleted() != null)) {
            return Optional.empty();
        }
        List<DataFile> linked = landing.files().values().stream()
                .map(file -> {
                    String name = "part-" + UUID.randomUUID() + ".snappy.parquet";
                    // With its old time, another worker's vacuum would take it for a leftover before the commit names
                    // it.
                    Disk.unchecked(() -> Files.createLink(
                            layout.root().resolve(name),
                            Files.setLastModifiedTime(file.location(landing.root()), FileTime.from(Instant.now()))));
                    return new DataFile(name, Map.of(), file.size(), file.modified(), file.stats(), null);
                })
                .toList();
        return Optional.of(new Edit(
                FileChange.replacing(view.files(), linked),
                FileChange.NONE,
                new CheckedWriter.Written(linked, List.of(), landing.rows(), 0, List.of()),
                CheckedWriter.Written.none(0)));
    }

    Edit update() {
        Runner runner = pass.runner();
        Stored stored = Stored.of(view, quarantine);
        Optional<Change> change = plan.ownStage().isPresent() ? Optional.empty() : pass.change(plan.root());
        if (change.isPresent() && change.get().onlyInserts()) {
            return edit(
                    List.of(FileChange.NONE, FileChange.NONE),
                    insert(change.get().plan()),
                    CheckedWriter.Written.none(rules().size()));
        }
        Optional<Rows> net = plan.ownStage().isPresent()
                ? plan.ownStage().get().revise(pass, stored)
                : change.map(signed -> Netting.cancel(runner, runner.run(signed.plan()), plan.identity()));
        if (net.isEmpty() || net.get().isEmpty()) {
            return Edit.none(rules().size());
        }
        Rows inserts = runner.filter(net.get(), Change.IS_INSERT);
        Rows deletes = runner.filter(net.get(), Change.IS_DELETE);
        CheckedWriter.Written inserted = insert(inserts.plan());
        if (deletes.isEmpty()) {
            return edit(
                    List.of(FileChange.NONE, FileChange.NONE), inserted, CheckedWriter.Written.none(rules().size()));
        }
        List<Attribute> columns = plan.root().output();
        List<Attribute> hint = plan.uniqueKeys().stream()
                .findFirst()
                .map(ViewPlan.UniqueKey::ordinals)
                .filter(key -> Collections.disjoint(key, plan.stamps()))
                .orElse(List.of())
                .stream()
                .map(columns::get)
                .toList();
        Rows positions = plan.ownStage().isPresent()
                ? deletes
                : RowFinder.locate(pass, stored, columns, plan.identity(), hint, deletes);
        List<FileChange> removals = editor.delete(stored, positions);
        FileChange fromView = table.isOn(TableMetadata.DELETION_VECTORS)
                ? removals.get(0)
                : editor.withoutVectors(view.layout(), removals.get(0));
        if (!table.isOn(TableMetadata.CHANGE_FEED)) {
            return edit(
                    List.of(fromView, removals.get(1)),
                    inserted,
                    new CheckedWriter(plan.schema(), rules(), null, null, null, false)
                            .write(runner, plan.checks(), deletes.plan()));
        }
        // A deleted row's stamps are known only from the stored row.
        CheckedWriter.Written deleted = feed(
                "delete",
                plan.stamps().isEmpty()
                        ? deletes.plan()
                        : AffectedKeys.of(positions, List.of(Scanner.POSITION))
                                .select(
                                        List.of(Scanner.POSITION),
                                        lookup -> stored.scan(
                                                pass.scanner(),
                                                columns,
                                                Plans.concat(columns, List.of(Scanner.POSITION)),
                                                Lookup.EVERYTHING)));
        FileChange feed = new FileChange(
                List.of(),
                List.of(),
                Plans.concat(deleted.kept(), feed("insert", inserts.plan()).kept()));
        return edit(List.of(fromView.plus(feed), removals.get(1)), inserted, deleted);
    }

    private Edit edit(List<FileChange> removals, CheckedWriter.Written inserted, CheckedWriter.Written deleted) {
        return checked(new Edit(
                removals.get(0).plus(FileChange.replacing(List.of(), inserted.kept())),
                removals.get(1).plus(FileChange.replacing(List.of(), inserted.dropped())),
                inserted,
                deleted));
    }

    private CheckedWriter.Written insert(LogicalPlan rows) {
        return new CheckedWriter(
                        plan.schema(),
                        rules(),
                        RowWriter.Spec.of(view.layout(), "", pass.runner().attempt()),
                        RowWriter.Spec.of(quarantine.layout(), "", pass.runner().attempt()),
                        null,
                        true)
                .write(pass.runner(), plan.checks(), rows);
    }

    private CheckedWriter.Written feed(String changeType, LogicalPlan rows) {
        Layout layout = view.layout();
        Layout feed = new Layout(
                layout.root(),
                layout.schema().add("_change_type", DataTypes.StringType),
                layout.partitionColumns(),
                layout.mapping());
        return new CheckedWriter(
                        plan.schema(),
                        rules(),
                        RowWriter.Spec.of(feed, "_change_data/", pass.runner().attempt()),
                        null,
                        changeType,
                        false)
                .write(pass.runner(), plan.checks(), rows);
    }

    /** Only a key that was just inserted can have become a duplicate. */
    private Edit checked(Edit edit) {
        List<Attribute> columns = Plans.columns(plan.schema());
        Stored.Table after = view.after(edit.view());
        for (ViewPlan.UniqueKey unique :
                edit.inserted().kept().isEmpty() ? List.<ViewPlan.UniqueKey>of() : plan.uniqueKeys()) {
            List<Attribute> key = unique.ordinals().stream().map(columns::get).toList();
            LogicalPlan rows = Stored.of(
                            new Stored.Table(view.layout(), edit.inserted().kept()))
                    .scan(pass.scanner(), columns, key, Lookup.EVERYTHING);
            if (after.files().size() > edit.inserted().kept().size()) {
                rows = AffectedKeys.of(pass.runner().run(rows), key)
                        .select(key, lookup -> Stored.of(after).scan(pass.scanner(), columns, key, lookup));
            }
            NamedExpression count = Expressions.as(Expressions.count(Expressions.literal(1)), "rows");
            for (InternalRow duplicate : pass.runner()
                    .collect(Plans.limit(
                            new Filter(
                                    new GreaterThan(count.toAttribute(), Expressions.literal(1L)),
                                    Plans.aggregate(rows, key, List.of(count))),
                            1))) {
                throw new ConstraintViolation(
                        ViewError.DUPLICATE_KEY,
                        unique.rule(),
                        "The key " + unique.rule() + " must be unique, but " + duplicate.getLong(key.size())
                                + " rows have "
                                + CheckedWriter.show(Plans.schema(key), duplicate)
                                + ". The view is unchanged. Fix the source, or remove the key from the definition.");
            }
        }
        return edit;
    }

    private List<Constraint> rules() {
        return plan.checks().rules();
    }
}
