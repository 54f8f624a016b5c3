package io.lakeviews.engine.refresh;

import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.plan.ViewCompiler;
import io.lakeviews.engine.run.Runner;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.tables.LakeTables;
import java.util.Map;

/** What every piece of work on a view needs. */
public record EngineParts(
        Sessions sessions, DeltaTables tables, Scanner scanner, LakeTables lake, ViewCompiler compiler) {
    Runner runner(Map<String, String> viewProperties) {
        return new Runner(sessions, viewProperties);
    }
}
