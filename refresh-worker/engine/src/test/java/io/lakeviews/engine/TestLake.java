package io.lakeviews.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.Verification;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.refresh.Reason;
import io.lakeviews.contracts.refresh.RefreshCommand;
import io.lakeviews.contracts.refresh.RefreshOutcome;
import io.lakeviews.contracts.refresh.RefreshResult;
import io.lakeviews.contracts.refresh.SourcePin;
import io.lakeviews.contracts.refresh.TableVersion;
import io.lakeviews.contracts.views.Constraint;
import io.lakeviews.contracts.views.RefreshHint;
import io.lakeviews.contracts.views.ViewCheck;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.lake.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.file.PathUtils;

/** A lakehouse, driven through the engine's own interface. */
public final class TestLake {
    private static final AtomicLong SEQUENCE = new AtomicLong();

    public final NameContext context = new NameContext("default", "house" + SEQUENCE.incrementAndGet(), "dbo");
    public Instant clock = Instant.parse("2026-03-10T12:00:00Z");
    private final SparkEngine engine;

    public TestLake() {
        this(TestSpark.ENGINE);
    }

    public TestLake(SparkEngine engine) {
        this.engine = engine;
    }

    public SqlResult sql(String sql) {
        return engine.sql(new SqlRequest(context.lakehouse(), context, Map.of(), sql, 1_000_000));
    }

    public TestLake execute(String... statements) {
        Arrays.stream(statements).forEach(this::sql);
        return this;
    }

    /** Each row as its cells joined by commas. */
    public List<String> rows(String query) {
        return sql(query).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(",")))
                .toList();
    }

    public Path path(String table) {
        return TestSpark.lake().table(context.resolve(table));
    }

    /** Copies the table's folder, and gives what puts that copy back. */
    public Runnable backUp(String table) {
        Path copy = TestSpark.outside().resolveSibling("backup-" + SEQUENCE.incrementAndGet());
        Disk.unchecked(() -> PathUtils.copyDirectory(path(table), copy));
        return () -> {
            Disk.delete(path(table));
            Disk.unchecked(() -> PathUtils.copyDirectory(copy, path(table)));
        };
    }

    public Path file(String path, String content) {
        return file(path, content.getBytes(UTF_8));
    }

    public Path file(String path, byte[] content) {
        Path file = TestSpark.lake().lakehouse(context).resolve(path);
        Disk.createFolder(file.getParent());
        return Disk.unchecked(() -> Files.write(file, content));
    }

    public View view(String name, String query) {
        return new View(name, query);
    }

    /** Options come as keys and values in turn. */
    public View fileView(String name, String query, String... options) {
        View view = new View(name, query);
        view.options = new HashMap<>(Map.of("format", "csv", "path", "Files/" + name + "/"));
        for (int i = 0; i < options.length; i += 2) {
            view.options.put(options[i], options[i + 1]);
        }
        return view;
    }

    public static Failure failure(Runnable work) {
        Throwable thrown = catchThrowable(work::run);
        assertThat(thrown).isInstanceOf(LakeviewsException.class);
        return ((LakeviewsException) thrown).failure();
    }

    /** A view's definition, which a test may change between refreshes. */
    public final class View {
        public final String id = UUID.randomUUID().toString();
        public final List<Constraint> constraints = new ArrayList<>();
        public final Map<String, String> properties = new HashMap<>();
        public List<ViewCheck> checks = List.of();
        public List<RefreshHint> hints = List.of();
        public List<String> partitioning = List.of();
        public List<TableVersion> stillRead = List.of();
        public Map<String, String> options;
        public RefreshCommand.Cause cause = RefreshCommand.Cause.REQUEST;
        public String name;
        public String query;

        private View(String name, String query) {
            this.name = name;
            this.query = query;
        }

        public View with(String key, String value) {
            properties.put(key, value);
            return this;
        }

        /** The next refresh plans the query anew, as another worker would. */
        public View replanned() {
            return with("plans", Long.toString(SEQUENCE.incrementAndGet()));
        }

        public View check(String rule, String condition, Constraint.Action action) {
            constraints.add(new Constraint(rule, condition, action));
            return this;
        }

        public View partitionedBy(String... columns) {
            partitioning = List.of(columns);
            return this;
        }

        public ViewDefinition definition() {
            return new ViewDefinition(
                    id,
                    context.resolve(name),
                    context,
                    query,
                    query + options,
                    options == null ? null : Map.copyOf(options),
                    List.copyOf(constraints),
                    checks,
                    hints,
                    partitioning,
                    null,
                    Map.copyOf(properties));
        }

        public RefreshCommand command(RefreshCommand.Action action, SourcePin... pins) {
            long sequence = SEQUENCE.incrementAndGet();
            return new RefreshCommand(
                    "command" + sequence,
                    id,
                    sequence,
                    action,
                    cause,
                    context.resolve(name),
                    definition(),
                    Map.copyOf(properties),
                    List.of(pins),
                    null,
                    stillRead,
                    clock);
        }

        public Analysis analyze() {
            return engine.analyze(new ViewRequest(definition(), Map.copyOf(properties), context.lakehouse(), null));
        }

        public Verification.Verdict verify() {
            return engine.verify(ViewRequest.of(definition(), properties)).verdict();
        }

        public RefreshResult attempt(RefreshCommand.Action action) {
            return engine.execute(command(action));
        }

        public Failure fails() {
            RefreshResult result = attempt(RefreshCommand.Action.REFRESH);
            assertThat(result.failure()).as("%s", result).isNotNull();
            return result.failure();
        }

        /** Refreshes, and asserts the reason and so the policy. */
        public RefreshOutcome refresh(Reason expected) {
            RefreshResult result = attempt(
                    expected == Reason.FULL_REQUESTED ? RefreshCommand.Action.REBUILD : RefreshCommand.Action.REFRESH);
            assertThat(result.failure()).as(query).isNull();
            assertThat(result.outcome().reason())
                    .as("%s: %s", query, result.outcome().message())
                    .isEqualTo(expected);
            return result.outcome();
        }

        /** Also asserts that the rows and types are plain Spark's. */
        public RefreshOutcome refreshAndCompare(Reason expected) {
            RefreshOutcome outcome = refresh(expected);
            SqlResult oracle = sql(oracle());
            SqlResult stored = sql("SELECT * FROM " + name);
            assertThat(stored.columns()).isEqualTo(oracle.columns());
            assertThat(stored.rows()).as(query).containsExactlyInAnyOrderElementsOf(oracle.rows());
            return outcome;
        }

        public String oracle() {
            return "SELECT * FROM (" + query + ") WHERE true"
                    + constraints.stream()
                            .filter(rule -> rule.action() == Constraint.Action.DROP)
                            .map(rule -> " AND (" + rule.condition() + ")")
                            .collect(joining());
        }

        public View build() {
            refresh(Reason.FIRST_BUILD);
            return this;
        }

        public List<String> rows(String columns) {
            return TestLake.this.rows("SELECT " + columns + " FROM " + name);
        }
    }
}
