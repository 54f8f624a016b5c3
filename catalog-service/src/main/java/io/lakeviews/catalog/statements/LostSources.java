package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.scheduling.Scheduler;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import io.lakeviews.lake.Relocation;
import io.lakeviews.lake.Shortcut;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names the views from which a statement takes a source. It looks at the lake before and after, and so also finds those
 * that read it through a shortcut, or as a folder of files.
 */
final class LostSources {
    private static final Pattern REMOVING = Pattern.compile(
            "(?i)(DROP (TABLE|SCHEMA|DATABASE|NAMESPACE|SHORTCUT)|ALTER TABLE \\S+( \\. \\S+)* RENAME TO) .*");

    private LostSources() {}

    static boolean mayFollow(Script.Statement statement) {
        return REMOVING.matcher(Syntax.start(statement)).matches();
    }

    /** The statement's own result, if no view lost a source. */
    static SqlResult after(SqlResource.Parts parts, Script.Statement statement, Supplier<SqlResult> work) {
        Lake lake = parts.lake();
        String text = statement.text().toLowerCase(Locale.ROOT);
        List<ViewSpec> views = parts.catalog().read(Scheduler::views);
        Map<TableName, Path> tables = views.stream()
                .flatMap(view -> view.sources().stream())
                .distinct()
                // In object storage each look is a request, and there may be thousands of sources.
                .filter(source -> !Places.isRemote(lake.root())
                        || text.contains(source.table())
                        || text.contains(source.schema()))
                .collect(Collectors.toMap(source -> source, source -> place(lake, source)));
        List<Path> present = Stream.concat(
                        tables.values().stream(), views.stream().flatMap(view -> folder(lake, view).stream()))
                .filter(Files::exists)
                .toList();
        SqlResult result = work.get();
        Set<Path> gone = present.stream().filter(place -> !Files.exists(place)).collect(Collectors.toSet());
        List<TableName> readers = views.stream()
                .filter(view -> Stream.concat(view.sources().stream().map(tables::get), folder(lake, view).stream())
                        .anyMatch(gone::contains))
                .map(ViewSpec::name)
                .sorted()
                .toList();
        return readers.isEmpty() ? result : Tables.message(ViewStatements.faulted(readers));
    }

    /** What must be in the lake for the source to be read. */
    private static Path place(Lake lake, TableName source) {
        Path schema = lake.schema(NameContext.of(source));
        return Shortcut.isRecordedAt(schema) ? schema : lake.table(source);
    }

    private static Optional<Path> folder(Lake lake, ViewSpec view) {
        return Optional.ofNullable(view.folder())
                .map(folder -> Relocation.here(lake, Places.of(folder)))
                .filter(folder -> !Places.isRemote(folder));
    }
}
