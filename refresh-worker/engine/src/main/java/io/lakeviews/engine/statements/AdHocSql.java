package io.lakeviews.engine.statements;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakeviews.contracts.engine.ResultSink;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.SqlError;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.files.Landings;
import io.lakeviews.engine.refresh.EngineParts;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.UserSettings;
import io.lakeviews.engine.sql.SqlText;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.LocalTempView$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.DropView;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Runs one ordinary Spark SQL statement on the lake. Thread-safe. */
public final class AdHocSql {
    private static final Duration SESSION_IDLE = Duration.ofHours(12);

    private static final Pattern ABOUT_FILES = Pattern.compile("(?i)_metadata|input_file");

    private final EngineParts parts;
    private final Landings landings;
    private final LakeCommands commands;
    private final Cache<String, Map<String, TemporaryView>> temporaryViews =
            Caffeine.newBuilder().expireAfterAccess(SESSION_IDLE).build();

    public AdHocSql(EngineParts parts, Landings landings) {
        this.parts = parts;
        this.landings = landings;
        this.commands = new LakeCommands(parts.lake());
    }

    public Set<String> temporaryViews(@Nullable String sessionId) {
        return sessionId == null
                ? Set.of()
                : requireNonNullElse(temporaryViews.getIfPresent(sessionId), Map.<String, TemporaryView>of())
                        .keySet();
    }

    public SqlResult run(SqlRequest request) {
        SparkSession session = session(request);
        return session.withActive(() -> {
            LogicalPlan parsed = SqlText.statement(session, request.sql());
            return commands.run(parsed, request.context())
                    .orElseGet(() -> Results.of(session, run(session, request, parsed), request.maxRows()));
        });
    }

    public void stream(SqlRequest request, ResultSink sink) {
        SparkSession session = session(request);
        session.withActive(() -> {
            LogicalPlan parsed = SqlText.statement(session, request.sql());
            commands.run(parsed, request.context())
                    .ifPresentOrElse(sink::whole, () -> Results.stream(session, run(session, request, parsed), sink));
            return sink;
        });
    }

    private SparkSession session(SqlRequest request) {
        Map<String, String> properties = new TreeMap<>();
        request.settings().forEach((key, value) -> {
            if (UserSettings.allows(parts.sessions().root(), key)) {
                properties.put(ViewProperties.PREFIX + key, value);
            }
        });
        return parts.sessions().forView(properties);
    }

    /** Carries out a command. Gives the plan of the statement's rows, with no columns if it has none. */
    private LogicalPlan run(SparkSession session, SqlRequest request, LogicalPlan parsed) {
        Map<String, TemporaryView> views =
                requireNonNullElse(temporaryViews.getIfPresent(request.sessionId()), Map.of());
        StatementBinder binder = new StatementBinder(
                new DeltaNames(parts, landings, session),
                request.context(),
                views,
                (parsed instanceof Project
                                || parsed instanceof Aggregate
                                || parsed instanceof Sort
                                || parsed instanceof GlobalLimit)
                        && !ABOUT_FILES.matcher(request.sql()).find());
        Map<String, TemporaryView> changed = new HashMap<>(views);
        if (parsed instanceof org.apache.spark.sql.execution.command.CreateViewCommand create
                && create.viewType() == LocalTempView$.MODULE$) {
            TemporaryView view = new TemporaryView(
                    create.originalText().get(),
                    Scala.list(create.userSpecifiedColumns()).stream()
                            .map(Tuple2::_1)
                            .toList(),
                    request.context(),
                    views);
            SqlText.analyse(session, binder.bind(view));
            if (changed.put(create.name().table().toLowerCase(Locale.ROOT), view) != null && !create.replace()) {
                throw new LakeviewsException(
                        SqlError.ALREADY_EXISTS,
                        "The temporary view " + create.name().table() + " exists. Use CREATE OR REPLACE.");
            }
        } else if (parsed instanceof DropView drop) {
            String name = String.join(".", Scala.list(((UnresolvedIdentifier) drop.child()).nameParts()))
                    .toLowerCase(Locale.ROOT);
            if (changed.remove(name) == null && !drop.ifExists()) {
                throw new LakeviewsException(
                        CommonError.VIEW_NOT_FOUND,
                        "There is no temporary view " + name + ". For a stored view, use DROP MATERIALIZED LAKE VIEW.");
            }
        } else {
            return org.apache.spark.sql.classic.Dataset.ofRows(session, binder.bind(parsed))
                    .queryExecution()
                    .commandExecuted();
        }
        temporaryViews.put(request.sessionId(), changed);
        return Plans.local(List.of(), List.of());
    }
}
