package io.lakeviews.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.engine.EngineFactory;
import io.lakeviews.contracts.engine.EngineSetting;
import io.lakeviews.contracts.engine.ForgetRequest;
import io.lakeviews.contracts.engine.NotebookAccess;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.RewriteRequest;
import io.lakeviews.contracts.engine.ShortcutRequest;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.StoredView;
import io.lakeviews.contracts.engine.TidyRequest;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.Traces;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshPolicy;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.engine.delta.DeltaTables;
import io.lakeviews.engine.delta.FabricProperties;
import io.lakeviews.engine.files.Folder;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.notebooks.ConnectServer;
import io.lakeviews.engine.plan.ViewCompiler;
import io.lakeviews.engine.plan.ViewQuery;
import io.lakeviews.engine.refresh.ConstraintViolation;
import io.lakeviews.engine.refresh.EngineParts;
import io.lakeviews.engine.refresh.Maintenance;
import io.lakeviews.engine.refresh.Tidying;
import io.lakeviews.engine.refresh.ViewAnalyzer;
import io.lakeviews.engine.refresh.ViewHome;
import io.lakeviews.engine.refresh.ViewLifecycle;
import io.lakeviews.engine.refresh.ViewRefresher;
import io.lakeviews.engine.refresh.ViewSources;
import io.lakeviews.engine.refresh.ViewVerifier;
import io.lakeviews.engine.scan.Scanner;
import io.lakeviews.engine.spark.RunningWork;
import io.lakeviews.engine.spark.Sessions;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.statements.AdHocSql;
import io.lakeviews.engine.statements.PortableView;
import io.lakeviews.engine.storage.LocalDisk;
import io.lakeviews.engine.tables.LakePaths;
import io.lakeviews.engine.tables.LakeTables;
import io.lakeviews.engine.tables.Shortcuts;
import io.lakeviews.lake.ExclusiveLogStore;
import io.lakeviews.lake.Lake;
import io.lakeviews.lake.Places;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the engine together, and turns every failure into one with a code. */
public final class SparkEngine implements Engine {
    private static final Logger LOG = LoggerFactory.getLogger(SparkEngine.class);

    /** The entry point for {@link java.util.ServiceLoader}. */
    public static final class Factory implements EngineFactory {
        @Override
        public Engine start(String lake, Path scratch, Map<String, String> settings) {
            Sessions sessions = Sessions.start(scratch, settings);
            ExclusiveLogStore.checkExclusive(Places.of(lake));
            SparkEngine engine = new SparkEngine(new Lake(Places.of(lake)), sessions);
            engine.maintenance.execute(() -> WarmUp.run(sessions, scratch.toAbsolutePath()));
            return engine;
        }
    }

    private final EngineParts parts;
    private final Landings landings;
    private final ViewSources sources;
    private final ViewRefresher refresher;
    private final ViewLifecycle lifecycle;
    private final Maintenance upkeep;
    private final AdHocSql adHoc;
    private final RunningWork running;
    private volatile @Nullable ConnectServer notebooks;
    private final LoadingCache<String, Lock> locks =
            Caffeine.newBuilder().weakValues().build(id -> new ReentrantLock());
    private final Set<String> awaitingMaintenance = ConcurrentHashMap.newKeySet();
    private final Set<String> swept = ConcurrentHashMap.newKeySet();
    private final ExecutorService maintenance = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("maintenance")
            .build());

    public SparkEngine(Lake lake, Sessions sessions) {
        FabricProperties.register();
        DeltaTables tables = new DeltaTables(LocalDisk.hadoop());
        Scanner scanner = new Scanner(sessions.root(), sessions.operatorSettings());
        List<Path> roots = Places.allOf(EngineSetting.SHORTCUT_ROOTS.in(sessions.operatorSettings()));
        this.landings = new Landings(lake, sessions, tables, scanner);
        this.parts = new EngineParts(
                sessions,
                tables,
                scanner,
                new LakeTables(lake, new LakePaths(lake, roots), tables, landings),
                new ViewCompiler(sessions));
        this.sources = new ViewSources(parts.lake(), parts.compiler(), landings);
        this.refresher = new ViewRefresher(parts, sources);
        this.lifecycle = new ViewLifecycle(parts, landings);
        this.upkeep = new Maintenance(parts);
        this.adHoc = new AdHocSql(parts, landings);
        this.running = new RunningWork(sessions.root().sparkContext());
    }

    @Override
    public RefreshResult execute(RefreshCommand command) {
        Instant start = Instant.now();
        Optional<RefreshOutcome> outcome = Optional.empty();
        Failure failure = null;
        List<String> broken = List.of();
        Map<String, String> columns = null;
        try {
            outcome = exclusively(command.viewId(), () -> running.run(command.commandId(), () -> carryOut(command)));
            columns = columns(command);
        } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError | AssertionError e) {
            failure = translated(e).failure();
            broken = ConstraintViolation.rulesIn(e);
        }
        return new RefreshResult(
                        command.commandId(),
                        command.viewId(),
                        command.name(),
                        command.action(),
                        command.cause(),
                        start,
                        Duration.between(start, Instant.now()).toMillis(),
                        outcome.orElse(null),
                        failure,
                        broken)
                .withColumns(columns);
    }

    /** Null if the command refreshes no view, or if the lake fails now: the refresh has succeeded all the same. */
    private @Nullable Map<String, String> columns(RefreshCommand command) {
        if (!command.action().refreshes() || command.definition() == null) {
            return null;
        }
        try {
            Map<String, String> types = new LinkedHashMap<>();
            ViewAnalyzer.columns(parts.tables()
                            .lastSeen(parts.lake().lake().table(command.name()))
                            .orElseThrow()
                            .metadata()
                            .schema())
                    .forEach(column -> types.put(column.name(), column.type()));
            return types;
        } catch (RuntimeException e) {
            return null;
        }
    }

    @Override
    public void cancel(String commandId) {
        running.cancel(commandId);
    }

    @Override
    public Analysis analyze(ViewRequest request) {
        return answer(
                () -> new ViewAnalyzer(parts, sources).analyze(request, adHoc.temporaryViews(request.sessionId())));
    }

    @Override
    public List<TableName> sources(ViewRequest request) {
        return answer(() -> parts.compiler().sourceNames(request.definition(), request.properties()));
    }

    @Override
    public Verification verify(ViewRequest request) {
        return answer(() ->
                new ViewVerifier(parts, sources).verify(request.definition().name()));
    }

    @Override
    public ViewDefinition rewrite(RewriteRequest request) {
        SparkSession session = parts.sessions().root();
        return answer(() -> request.definition()
                .withQuery(session.withActive(
                        () -> ViewQuery.renamed(session, request.definition(), request.from(), request.to()))));
    }

    @Override
    public SqlResult sql(SqlRequest request) {
        return inTime(() -> adHoc.run(request));
    }

    @Override
    public void stream(SqlRequest request, ResultSink sink) {
        inTime(() -> {
            adHoc.stream(request, sink);
            return sink;
        });
    }

    @Override
    public ViewDefinition portable(ViewRequest request) {
        SparkSession session = parts.sessions().forView(request.properties());
        return answer(() -> session.withActive(
                () -> new PortableView(session, parts.lake().paths(), request.definition()).definition()));
    }

    @Override
    public SqlResult shortcut(ShortcutRequest request) {
        return answer(() -> {
            new Shortcuts(parts.lake()).apply(request);
            return SqlResult.EMPTY;
        });
    }

    @Override
    public SqlResult forget(ForgetRequest request) {
        ViewDefinition view = request.definition();
        return answer(() -> {
            landings.forget(
                    ViewHome.of(parts.lake().lake(), view.name(), view.id()).landing(), request.file());
            return SqlResult.EMPTY;
        });
    }

    @Override
    public List<StoredView> stored(NameContext context) {
        return answer(() -> lifecycle.stored(context.workspace()));
    }

    @Override
    public SqlResult tidy(TidyRequest request) {
        new Tidying(
                        parts,
                        landings,
                        upkeep,
                        (id, step) -> CompletableFuture.supplyAsync(
                                        () -> exclusively(id, step::getAsBoolean), maintenance)
                                .join())
                .run(request);
        return SqlResult.EMPTY;
    }

    @Override
    public void serveNotebooks(NotebookAccess access) {
        notebooks = ConnectServer.start(parts, landings, access);
    }

    @Override
    public boolean isRunning() {
        // Spark also stops itself when the process ends.
        return !parts.sessions().root().sparkContext().isStopped()
                || org.apache.spark.util.ShutdownHookManager.inShutdown();
    }

    @Override
    public void close() {
        Optional.ofNullable(notebooks).ifPresent(ConnectServer::close);
        finishMaintenance();
        parts.sessions().close();
    }

    void finishMaintenance() {
        MoreExecutors.shutdownAndAwaitTermination(maintenance, Duration.ofSeconds(10));
    }

    private Optional<RefreshOutcome> carryOut(RefreshCommand command) {
        return switch (command.action()) {
            case REFRESH, REBUILD, ADOPT ->
                Optional.of(maintained(
                        command,
                        ViewHome.of(parts.lake().lake(), command.name(), command.viewId()),
                        refresher.refresh(command)));
            case LAND -> {
                Folder folder = parts.lake().plainFolder(command.name());
                yield Optional.of(maintained(
                        command,
                        new ViewHome(
                                folder.location(),
                                requireNonNull(folder.landing().getParent())),
                        landings.load(folder, false, command.changedFiles()).outcome()));
            }
            case RENAME ->
                lifecycle.superseded(command).or(() -> Optional.of(lifecycle.recordName(lifecycle.rename(command))));
            case DROP, PURGE ->
                lifecycle.superseded(command).or(() -> {
                    lifecycle.drop(command);
                    return Optional.empty();
                });
            case CANCEL -> throw new IllegalArgumentException("A cancel is not executed");
        };
    }

    private RefreshOutcome maintained(RefreshCommand command, ViewHome home, RefreshOutcome outcome) {
        if (outcome.policy() != RefreshPolicy.NONE || outcome.reason() == Reason.NO_DATA_CHANGE) {
            if (awaitingMaintenance.add(command.viewId())) {
                maintenance.execute(() -> maintain(command, home));
            }
            maintenance.execute(() -> parts.scanner().fillCache(maintenance::isShutdown));
        }
        return outcome;
    }

    private void maintain(RefreshCommand command, ViewHome home) {
        List<TableVersion> stillRead = requireNonNullElse(command.stillRead(), List.of());
        try {
            exclusively(command.viewId(), () -> {
                awaitingMaintenance.remove(command.viewId());
                upkeep.run(home, stillRead);
                if (swept.add(command.viewId())) {
                    upkeep.sweepLeftovers(home);
                }
                return home;
            });
            upkeep.keepMetricsTable(command.name(), stillRead);
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            LOG.warn(
                    "Maintenance of {} failed, and is tried again after its next refresh: {}",
                    command.name(),
                    Traces.withoutMessages(e));
        }
    }

    private <T> T exclusively(String viewId, Supplier<T> work) {
        Lock lock = locks.get(viewId);
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    private <T> T inTime(Supplier<T> statement) {
        Duration limit =
                Duration.parse(EngineSetting.SQL_TIME_LIMIT.in(parts.sessions().operatorSettings()));
        return answer(() -> running.runWithin(limit, statement));
    }

    private static <T> T answer(Supplier<T> work) {
        try {
            return work.get();
        } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError | AssertionError e) {
            throw translated(e);
        }
    }

    private static LakeviewsException translated(Throwable failure) {
        LakeviewsException translated = SparkErrors.translate(failure);
        if (translated.failure().category() == ErrorCategory.INTERNAL) {
            LOG.error("Unexpected failure: {}", Traces.withoutMessages(failure));
        }
        return translated;
    }
}
