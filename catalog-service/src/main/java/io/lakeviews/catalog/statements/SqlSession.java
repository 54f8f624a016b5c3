package io.lakeviews.catalog.statements;

import io.lakeviews.catalog.core.MetricsBarrier;
import io.lakeviews.catalog.scheduling.ViewSpec;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.ShortcutRequest;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.support.http.Caller;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one script or shell, and holds what USE and SET have set. */
final class SqlSession extends ViewSqlBaseVisitor<SqlResult> {
    private static final Set<Integer> DEFINING = Set.of(ViewSqlLexer.CREATE, ViewSqlLexer.ALTER, ViewSqlLexer.DROP);

    private final SqlResource.Parts parts;
    private final String id;
    private final Map<String, String> settings;
    private NameContext context;

    SqlSession(SqlResource.Parts parts, SqlCall.Session state) {
        this.parts = parts;
        this.id = state.id();
        this.context = state.context();
        this.settings = new TreeMap<>(state.settings());
    }

    SqlCall.Session state() {
        return new SqlCall.Session(id, context, settings);
    }

    /** A query's rows are cut at the limit. */
    SqlResult run(Script.Statement written, Caller caller) {
        Script.Statement statement = prepared(written);
        return runUnlessQuery(statement, caller).orElseGet(() -> inSpark(statement.text()));
    }

    /** Gives every row. */
    void stream(Script.Statement written, Caller caller, ResultSink sink) {
        Script.Statement statement = prepared(written);
        runUnlessQuery(statement, caller)
                .ifPresentOrElse(sink::whole, () -> parts.workers().stream(request(statement.text()), sink));
    }

    private Script.Statement prepared(Script.Statement written) {
        Script.Statement statement = Script.withVariables(written, settings);
        parts.metricsTable().awaitIfNamedIn(statement.text());
        return statement;
    }

    /** Empty, with nothing done, for a statement of Spark's that may give many rows. */
    private Optional<SqlResult> runUnlessQuery(Script.Statement statement, Caller caller) {
        Optional<Supplier<SqlResult>> ours = Syntax.parse(statement)
                .map(command -> () -> DEFINING.contains(command.getStart().getType())
                        ? parts.changes().recorded(caller, statement.text(), () -> visit(command))
                        : visit(command));
        return LostSources.mayFollow(statement)
                ? Optional.of(LostSources.after(parts, statement, ours.orElse(() -> inSpark(statement.text()))))
                : ours.map(Supplier::get);
    }

    @Override
    public SqlResult visitCreateView(ViewSqlParser.CreateViewContext create) {
        return parts.views().create(Definitions.of(create, context), create, id);
    }

    @Override
    public SqlResult visitExplainView(ViewSqlParser.ExplainViewContext explain) {
        return parts.views().explain(name(explain.name()), id);
    }

    @Override
    public SqlResult visitShowViews(ViewSqlParser.ShowViewsContext show) {
        Optional<NameContext> schema =
                Optional.ofNullable(show.name()).map(name -> context.resolveSchema(Syntax.parts(name)));
        return parts.catalog()
                .read(scheduler -> Tables.of(
                        List.of("name", "schema", "full_name", "state"),
                        scheduler.views().stream()
                                .map(ViewSpec::name)
                                .filter(view -> schema.map(NameContext.of(view)::equals)
                                        .orElse(NameContext.of(view)
                                                .lakehouseName()
                                                .equals(context.lakehouseName())))
                                .sorted()
                                .map(view -> List.of(
                                        view.table(),
                                        view.schema(),
                                        view.toString(),
                                        scheduler.freshness(view).state().name()))));
    }

    @Override
    public SqlResult visitShowCreate(ViewSqlParser.ShowCreateContext show) {
        return Tables.of(
                List.of("createtab_stmt"),
                Stream.of(List.of(Definitions.statement(
                        parts.catalog().view(name(show.name())).definition()))));
    }

    @Override
    public SqlResult visitRenameView(ViewSqlParser.RenameViewContext rename) {
        TableName from = name(rename.from);
        return parts.views().rename(from, NameContext.of(from).resolve(Syntax.parts(rename.to)), id);
    }

    @Override
    public SqlResult visitAlterView(ViewSqlParser.AlterViewContext alter) {
        TableName name = name(alter.name());
        return alter.TABLE() != null
                        && parts.catalog()
                                .read(scheduler -> scheduler.view(name))
                                .isEmpty()
                ? inSpark(Syntax.source(alter))
                : parts.views().alter(name, alter.propertyChange(), id);
    }

    @Override
    public SqlResult visitAlterDefaults(ViewSqlParser.AlterDefaultsContext alter) {
        return parts.views().alterDefaults(Defaults.scope(alter, context), alter.propertyChange());
    }

    @Override
    public SqlResult visitDropView(ViewSqlParser.DropViewContext drop) {
        TableName name = name(drop.name());
        return drop.EXISTS() != null
                        && parts.catalog()
                                .read(scheduler -> scheduler.view(name))
                                .isEmpty()
                ? SqlResult.EMPTY
                : parts.views()
                        .drop(name, drop.PURGE() == null ? RefreshCommand.Action.DROP : RefreshCommand.Action.PURGE);
    }

    @Override
    public SqlResult visitRefreshView(ViewSqlParser.RefreshViewContext refresh) {
        TableName name = name(refresh.name());
        if (parts.catalog().read(scheduler -> MetricsBarrier.isReadBy(name, scheduler))) {
            parts.metricsTable().await();
        }
        return parts.views().refresh(name, refresh.FULL() == null ? "optimal" : "full");
    }

    @Override
    public SqlResult visitCreateShortcut(ViewSqlParser.CreateShortcutContext create) {
        return shortcut(create.name(), create.path, Syntax.string(create.target), create.EXISTS() != null);
    }

    @Override
    public SqlResult visitDropShortcut(ViewSqlParser.DropShortcutContext drop) {
        return shortcut(drop.name(), drop.path, null, drop.EXISTS() != null);
    }

    @Override
    public SqlResult visitUse(ViewSqlParser.UseContext use) {
        return use(use, schema -> false);
    }

    /** {@code planned} are the schemas that count although they do not exist yet. */
    SqlResult use(ViewSqlParser.UseContext use, Predicate<NameContext> planned) {
        List<String> name = Syntax.parts(use.name());
        NameContext lakehouse = name.size() > 2
                ? context
                : context.resolveSchema(Stream.concat(name.stream(), Stream.of(NameContext.DEFAULT.schema()))
                        .toList());
        NameContext schema = context.resolveSchema(name);
        boolean isSchema = planned.test(schema)
                || schema.schema().equals(NameContext.DEFAULT.schema())
                || Files.isDirectory(parts.lake().schema(schema));
        if (use.LAKEHOUSE() == null && use.CATALOG() == null && isSchema) {
            context = schema;
        } else if (use.LAKEHOUSE() != null
                || (name.size() <= 2 && Files.isDirectory(parts.lake().lakehouse(lakehouse)))) {
            context = lakehouse;
        } else {
            throw new LakeviewsException(
                    CommonError.SCHEMA_NOT_FOUND, "There is no schema " + schema + ". Create it with CREATE SCHEMA.");
        }
        return SqlResult.EMPTY;
    }

    @Override
    public SqlResult visitSet(ViewSqlParser.SetContext set) {
        String text = set.rest() == null
                ? ""
                : Syntax.source(set.rest()).replaceFirst("(?is)^TIME\\s+ZONE\\s+", "spark.sql.session.timeZone=");
        int sign = text.indexOf('=');
        String key = (sign < 0 ? text : text.substring(0, sign)).strip().replace("`", "");
        if (sign >= 0) {
            String value = text.substring(sign + 1).strip();
            // A variable keeps its quotes, as in Spark; a setting would not be valid with them.
            settings.put(key, key.startsWith("spark.") ? value.replaceFirst("(?s)^(['\"])(.*)\\1$", "$2") : value);
        }
        return Tables.of(
                List.of("key", "value"),
                settings.entrySet().stream()
                        .filter(setting -> key.isEmpty() || key.equals(setting.getKey()))
                        .map(setting -> List.of(setting.getKey(), setting.getValue())));
    }

    @Override
    public SqlResult visitReset(ViewSqlParser.ResetContext reset) {
        settings.keySet()
                .removeIf(key -> reset.rest() == null
                        || key.equals(Syntax.source(reset.rest()).replace("`", "")));
        return SqlResult.EMPTY;
    }

    private SqlResult shortcut(
            ViewSqlParser.@Nullable NameContext name, Token path, @Nullable String target, boolean lenient) {
        return parts.workers()
                .call(
                        id,
                        "shortcut",
                        new ShortcutRequest(
                                context,
                                name == null ? List.of(Syntax.string(path)) : Syntax.parts(name),
                                target,
                                lenient),
                        SqlResult.class);
    }

    private SqlResult inSpark(String sql) {
        return parts.workers().call(id, "sql", request(sql), SqlResult.class);
    }

    private SqlRequest request(String sql) {
        Map<String, String> spark = new TreeMap<>();
        parts.defaults()
                .inForce(context)
                .forEach((key, value) -> spark.put(
                        key.startsWith(ViewProperties.SPARK_PREFIX)
                                ? key.substring(ViewProperties.PREFIX.length())
                                : key,
                        value));
        spark.putAll(settings);
        return new SqlRequest(id, context, spark, sql, parts.maxRows());
    }

    private TableName name(ViewSqlParser.NameContext name) {
        return context.resolve(Syntax.parts(name));
    }
}
