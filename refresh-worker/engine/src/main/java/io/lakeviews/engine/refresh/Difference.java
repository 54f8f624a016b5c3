package io.lakeviews.engine.refresh;

import io.lakeviews.engine.delta.DataFile;
import io.lakeviews.engine.delta.FileChange;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.incremental.Change;
import io.lakeviews.engine.incremental.Netting;
import io.lakeviews.engine.incremental.Pass;
import io.lakeviews.engine.plan.ViewPlan;
import io.lakeviews.engine.run.Rows;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Lookup;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.write.Stored;
import io.lakeviews.engine.write.TableEditor;
import io.lakeviews.lake.Disk;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/**
 * Turns a rebuild into the change that it amounts to. A view that follows the time is rebuilt every minute, and would
 * otherwise leave a copy of itself on storage each time, and have its readers rebuilt too.
 */
final class Difference {
    private Difference() {}

    /** {@code rebuild} replaces all files of the view. It is kept if most rows differ. */
    static FileChange of(Pass pass, ViewPlan plan, TableMetadata table, Stored.Table view, FileChange rebuild) {
        Runner runner = pass.runner();
        List<Attribute> columns = plan.root().output();
        Stored stored = Stored.of(view);
        Rows net = Netting.cancel(
                runner,
                runner.run(Netting.against(
                        Stored.of(view.after(rebuild)).scan(pass.scanner(), columns, columns, Lookup.EVERYTHING),
                        stored.scan(
                                pass.scanner(),
                                columns,
                                Plans.concat(columns, List.of(Scanner.POSITION)),
                                Lookup.EVERYTHING))),
                plan.identity());
        if (net.count() > DataFile.liveRows(rebuild.added())) {
            return rebuild;
        }
        TableEditor editor = new TableEditor(runner, pass.scanner());
        FileChange deletion =
                editor.delete(stored, runner.filter(net, Change.IS_DELETE)).get(0);
        List<DataFile> inserted = editor.append(
                view.layout(), runner.filter(net, Change.IS_INSERT).plan());
        rebuild.added()
                .forEach(file -> Disk.deleteQuietly(file.location(view.layout().root())));
        return (table.isOn(TableMetadata.DELETION_VECTORS) ? deletion : editor.withoutVectors(view.layout(), deletion))
                .plus(FileChange.replacing(List.of(), inserted));
    }
}
