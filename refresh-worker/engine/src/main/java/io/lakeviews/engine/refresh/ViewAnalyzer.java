package io.lakeviews.engine.refresh;

import io.lakeviews.contracts.engine.Analysis;
import io.lakeviews.contracts.engine.Column;
import io.lakeviews.contracts.engine.Draft;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.engine.ViewRequest;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.contracts.views.ViewProperties;
import io.lakeviews.engine.delta.TableMetadata;
import io.lakeviews.engine.delta.TableState;
import io.lakeviews.engine.incremental.Operator;
import io.lakeviews.engine.incremental.PassThroughRowWise;
import io.lakeviews.engine.plan.ViewPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Validates a definition, and explains how it would be maintained. */
public final class ViewAnalyzer {
    private static final List<Column> COLUMNS = Stream.of("operator", "maintenance", "state")
            .map(name -> new Column(name, "string"))
            .toList();

    private final EngineParts parts;
    private final ViewSources sources;

    public ViewAnalyzer(EngineParts parts, ViewSources sources) {
        this.parts = parts;
        this.sources = sources;
    }

    public Analysis analyze(ViewRequest request, Set<String> temporaryViews) {
        ViewDefinition view = request.definition();
        Map<String, String> properties = request.properties();
        Optional<Draft> draft = Optional.ofNullable(request.draft());
        ViewHome home = ViewHome.of(parts.lake().lake(), view.name(), view.id());
        Optional<TableState> existing = draft.isPresent() && !parts.lake().exists(view.name())
                ? Optional.empty()
                : draft.filter(Draft::adopts).isPresent()
                        ? parts.lake().adoptable(view.name())
                        : parts.lake().viewAt(view.name());
        List<TableName> names = parts.compiler().sourceNames(view, properties);
        for (TableName name : names) {
            if (NameContext.of(name).equals(view.context()) && temporaryViews.contains(name.table())) {
                throw new LakeviewsException(
                        ViewError.TEMPORARY_VIEW_IN_VIEW,
                        name.table()
                                + " is a temporary view, which ends with this session. Put its query in a WITH clause.");
            }
        }
        ViewPlan plan = parts.compiler()
                .compile(
                        view,
                        properties,
                        sources.describe(
                                view, properties, home, draft.map(Draft::tables).orElse(Map.of())),
                        Instant.now());
        TableMetadata.of(
                parts.sessions().root(), existing, plan.schema(), plan.partitionColumns(), view.comment(), properties);
        if (plan.alwaysFull().isPresent() && "incremental".equals(properties.get(ViewProperties.REFRESH_POLICY))) {
            throw new LakeviewsException(
                    ViewError.NOT_INCREMENTAL,
                    ViewProperties.REFRESH_POLICY + " is incremental, but this query never can be. "
                            + plan.alwaysFull().get().message());
        }
        List<Column> columns = columns(plan.schema());
        return new Analysis(
                names,
                view.fileOptions() == null
                        ? null
                        : sources.folder(view, properties, home).location().toString(),
                columns,
                plan.clock().use(),
                plan.alwaysFull().isPresent(),
                explain(plan));
    }

    private static SqlResult explain(ViewPlan plan) {
        List<Operator.Description> rows = new ArrayList<>();
        rows.add(new Operator.Description(
                "View",
                plan.alwaysFull()
                        .map(why -> "FullRefresh (" + why.reason() + "): " + why.message())
                        .orElse("IncrementalRefresh under inserts, updates and deletes."),
                plan.checks().dropsRows() ? "Dropped rows, in its quarantine" : ""));
        describe(plan, plan.root(), 1, rows);
        if (plan.clock().followsTime()) {
            rows.add(new Operator.Description(
                    "The clock", "Its rows depend on the time, so it also refreshes with no commit.", ""));
        }
        if (plan.alwaysFull().isEmpty()) {
            rows.add(new Operator.Description(
                    "Goes full when",
                    "A source is replaced, loses history that is needed, or changes a column that is read; the definition or a Spark setting changes; recomputing is cheaper"
                            + (plan.clock().readsDate() ? "; the date changes." : "."),
                    ""));
        }
        return new SqlResult(
                COLUMNS,
                rows.stream()
                        .map(row -> List.<@Nullable Object>of(row.operator(), row.maintenance(), row.state()))
                        .toList(),
                false);
    }

    private static void describe(ViewPlan plan, Operator operator, int depth, List<Operator.Description> rows) {
        Operator.Description row = operator.describe();
        boolean shown = !(operator instanceof PassThroughRowWise step && step.node() instanceof Project);
        if (shown) {
            boolean own = operator == plan.root() && plan.ownStage().isPresent();
            rows.add(new Operator.Description(
                    "  ".repeat(depth) + row.operator(),
                    row.maintenance(),
                    own ? "The view's own rows" : row.state().isEmpty() ? "" : row.state() + ", in a hidden table"));
        }
        operator.inputs().forEach(input -> describe(plan, input, shown ? depth + 1 : depth, rows));
    }

    /** As the catalog shows them. */
    public static List<Column> columns(StructType schema) {
        return Arrays.stream(schema.fields())
                .map(field -> new Column(
                        field.name(),
                        field.dataType() instanceof AtomicType
                                ? field.dataType().catalogString()
                                : field.dataType().sql()))
                .toList();
    }
}
