package io.lakeviews.engine.statements;

import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Plans;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.sql.StatementGuard;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CompoundPlanStatement;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.RestoreTableStatement;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.TruncateTable;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Seq;

/**
 * Lets only known statements through, and points their names at the lake before Delta's rules see them.
 *
 * @param onlyRows whether the statement is a query that asks nothing of its tables but their rows
 */
record StatementBinder(
        DeltaNames names, NameContext context, Map<String, TemporaryView> temporaryViews, boolean onlyRows) {

    private static final Set<String> READ = Set.of(
            "DescribeRelation",
            "DescribeColumn",
            "ShowColumns",
            "ShowTableProperties",
            "DescribeDeltaHistory",
            "DescribeDeltaDetailCommand",
            "ShowPartitions",
            "ShowFunctions",
            "DescribeFunction");
    /** They leave the rows as they are, so a view may have them too. */
    private static final Set<String> REARRANGE = Set.of("OptimizeTableCommand", "VacuumTableCommand");

    private static final Set<String> ALTER = Set.of(
            "AddColumns",
            "DropColumns",
            "RenameColumn",
            "AlterColumns",
            "ReplaceColumns",
            "SetTableProperties",
            "UnsetTableProperties",
            "CommentOnTable",
            "AlterTableAddConstraint",
            "AlterTableDropConstraint",
            "AddCheckConstraint",
            "DropConstraint",
            "AlterTableClusterBy");

    LogicalPlan bind(TemporaryView view) {
        LogicalPlan query = new StatementBinder(names, view.context(), view.earlier(), false)
                .bind(SqlText.query(names.session(), view.query()));
        return view.columns().isEmpty() ? query : new UnresolvedSubqueryColumnAliases(Scala.seq(view.columns()), query);
    }

    LogicalPlan bind(LogicalPlan parsed) {
        StatementGuard.checkQuery(parsed);
        String kind = parsed.getClass().getSimpleName();
        if (parsed instanceof ExplainCommand explain) {
            return Trees.withArgument(parsed, 0, bind(explain.logicalPlan()));
        }
        if (parsed instanceof DescribeQueryCommand describe) {
            return Trees.withArgument(parsed, 1, bind(describe.plan()));
        }
        if (parsed instanceof WithCTE with && isStatement(with.plan())) {
            return new WithCTE(
                    bind(with.plan()),
                    Scala.seq(Scala.list(with.cteDefs()).stream()
                            .map(definition -> (CTERelationDef) query(definition))
                            .toList()));
        }
        if (parsed instanceof InsertIntoStatement insert) {
            return Trees.withArgument(
                    Plans.withChildren(parsed, query(insert.query())), 0, renamed(insert.table(), names::writable));
        }
        if (parsed instanceof UpdateTable || parsed instanceof DeleteFromTable || parsed instanceof MergeIntoTable) {
            return withTarget(parsed, target -> aliased(target, renamed(target, names::writable)));
        }
        if (parsed instanceof TruncateTable truncate) {
            return new DeleteFromTable(
                    relation(names.writable(
                            context.resolve(Scala.list(((UnresolvedTable) truncate.table()).multipartIdentifier())))),
                    Expressions.literal(true));
        }
        if (parsed instanceof V2CreateTablePlan create) {
            checkInLake(parsed);
            return withTarget(parsed, target -> renamed(create.name(), names::creatable));
        }
        if (parsed instanceof RestoreTableStatement restore) {
            return Plans.withChildren(
                    parsed,
                    Trees.withArgument(
                            restore.table(), 0, renamed(restore.table().relation(), names::writable)));
        }
        if (READ.contains(kind) || REARRANGE.contains(kind) || ALTER.contains(kind)) {
            return kind.contains("Function")
                    ? parsed
                    : withTarget(
                            parsed,
                            target -> renamed(
                                    target,
                                    READ.contains(kind)
                                            ? names::readable
                                            : REARRANGE.contains(kind) ? names::own : names::writable));
        }
        return query(parsed);
    }

    private static boolean isStatement(LogicalPlan node) {
        return node instanceof Command
                || node instanceof ParsedStatement
                || node instanceof InsertIntoDir
                || node instanceof CompoundPlanStatement
                || !node.getClass().getPackageName().startsWith("org.apache.spark.sql.catalyst.")
                || node.nodeName().matches(".*(Execute|Call|Cache|Set[A-Z]).*");
    }

    private LogicalPlan query(LogicalPlan plan) {
        Trees.nodes(plan).stream()
                .filter(StatementBinder::isStatement)
                .findFirst()
                .ifPresent(statement -> {
                    throw StatementGuard.refused(
                            statement instanceof CreateView
                                    ? "A stored view other than a MATERIALIZED LAKE VIEW"
                                    : "This statement (" + statement.nodeName() + ")");
                });
        return Trees.rewrite(plan, this::table);
    }

    /** The first child is the table that the statement is about; all else in it is read. */
    private LogicalPlan withTarget(LogicalPlan statement, UnaryOperator<LogicalPlan> binder) {
        List<LogicalPlan> children = Scala.list(statement.children());
        List<LogicalPlan> bound = Plans.concat(
                List.of(binder.apply(children.get(0))),
                children.stream().skip(1).map(this::query).toList());
        return Trees.rewriteExpressions(
                statement.withNewChildren(Scala.seq(bound)),
                part -> part instanceof SubqueryExpression subquery
                        ? subquery.withNewPlan(query(subquery.plan()))
                        : part);
    }

    private LogicalPlan table(LogicalPlan node) {
        if (node instanceof RelationTimeTravel travel) {
            return aliased(
                    travel.relation(), Trees.withArgument(travel, 0, renamed(travel.relation(), names::readable)));
        }
        if (StatementGuard.isChangeFeed(node)) {
            List<Expression> arguments = Scala.list(((UnresolvedTableValuedFunction) node).functionArgs());
            if (arguments.isEmpty() || !(arguments.get(0) instanceof Literal name)) {
                throw StatementGuard.refused("table_changes without a table name in quotes");
            }
            arguments.set(
                    0,
                    Expressions.literal(names.readable(context.resolve(String.valueOf(name.value())))
                            .get(1)));
            return Trees.withArgument(
                    Trees.withArgument(node, 0, Scala.seq(List.of("table_changes_by_path"))), 1, Scala.seq(arguments));
        }
        if (!(node instanceof UnresolvedRelation relation)) {
            return node;
        }
        List<String> written = Scala.list(relation.multipartIdentifier());
        TableName name = context.resolve(written);
        TemporaryView view = written.size() == 1 ? temporaryViews.get(name.table()) : null;
        return SqlText.named(
                name,
                view != null
                        ? bind(view)
                        : names.rowsOfOther(name)
                                .or(() -> onlyRows ? names.rowsIfFew(name) : Optional.empty())
                                .orElseGet(() -> relation(names.readable(name))));
    }

    /** Spark's unresolved names all have their parts as the first argument. */
    private LogicalPlan renamed(LogicalPlan target, Function<TableName, List<String>> resolver) {
        if (target instanceof SubqueryAlias alias) {
            return Plans.withChildren(target, renamed(alias.child(), resolver));
        }
        if (!(target instanceof UnresolvedRelation
                || target instanceof UnresolvedTable
                || target instanceof UnresolvedTableOrView
                || target instanceof UnresolvedIdentifier)) {
            throw StatementGuard.refused("A path in place of a table name");
        }
        LogicalPlan renamed = Trees.withArgument(target, 0, Scala.seq(resolver.apply(nameOf(target))));
        return renamed instanceof UnresolvedRelation
                ? Trees.withArgument(renamed, 1, CaseInsensitiveStringMap.empty())
                : renamed;
    }

    private LogicalPlan aliased(LogicalPlan written, LogicalPlan bound) {
        return written instanceof SubqueryAlias ? bound : SqlText.named(nameOf(written), bound);
    }

    private TableName nameOf(LogicalPlan target) {
        return context.resolve(Scala.list((Seq<?>) target.productElement(0)).stream()
                .map(String::valueOf)
                .toList());
    }

    private static LogicalPlan relation(List<String> name) {
        return new UnresolvedRelation(Scala.seq(name), CaseInsensitiveStringMap.empty(), false);
    }

    private static void checkInLake(LogicalPlan create) {
        for (int i = 0; i < create.productArity(); i++) {
            if (create.productElement(i) instanceof UnresolvedTableSpec spec
                    && (spec.location().nonEmpty()
                            || spec.serde().nonEmpty()
                            || !spec.optionExpression().options().isEmpty()
                            || !Scala.optional(spec.provider()).orElse("delta").equalsIgnoreCase("delta"))) {
                throw StatementGuard.refused("A table with LOCATION, OPTIONS or a format other than Delta");
            }
        }
    }
}
