package io.lakeviews.engine.dataframes;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.engine.spark.Scala;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.sql.StatementGuard;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.connect.proto.Aggregate;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.PythonUDF;
import org.apache.spark.connect.proto.Read;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.WithRelations;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connect.planner.SparkConnectPlanner;
import org.apache.spark.sql.connect.service.SessionHolder;
import org.sparkproject.connect.protobuf.InvalidProtocolBufferException;
import org.sparkproject.connect.protobuf.Message;
import scala.Option;

/** A DataFrame as Spark Connect sends it, checked to read only tables, by name. */
public record ConnectPlan(Relation root) {
    /** The others run a job while they are planned, read paths, or name what only their session has. */
    private static final Set<String> STEPS = Set.of(
            "READ",
            "SQL",
            "LOCAL_RELATION",
            "RANGE",
            "PROJECT",
            "FILTER",
            "JOIN",
            "LATERAL_JOIN",
            "AS_OF_JOIN",
            "SET_OP",
            "SORT",
            "LIMIT",
            "OFFSET",
            "AGGREGATE",
            "SAMPLE",
            "DEDUPLICATE",
            "SUBQUERY_ALIAS",
            "REPARTITION",
            "REPARTITION_BY_EXPRESSION",
            "TO_DF",
            "TO_SCHEMA",
            "WITH_COLUMNS",
            "WITH_COLUMNS_RENAMED",
            "DROP",
            "HINT",
            "UNPIVOT",
            "FILL_NA",
            "DROP_NA",
            "REPLACE",
            "WITH_RELATIONS",
            "UNRESOLVED_TABLE_VALUED_FUNCTION",
            "MAP_PARTITIONS",
            "GROUP_MAP",
            "CO_GROUP_MAP");

    /** These would load a class that the plan names. */
    private static final Set<String> JVM_CODE =
            Set.of("ScalarScalaUDF", "JavaUDF", "TypedAggregateExpression", "UDT", "Any");

    public static ConnectPlan of(byte[] bytes) {
        try {
            ConnectPlan plan = new ConnectPlan(Relation.parseFrom(bytes));
            parts(plan.root).forEach(ConnectPlan::check);
            return plan;
        } catch (InvalidProtocolBufferException e) {
            throw new LakeviewsException(
                    ViewError.INVALID_DEFINITION,
                    "The stored DataFrame cannot be read. " + DataFrameQuery.APPLY_AGAIN,
                    e);
        }
    }

    /** As they were written, in the order of their first mention. SQL in the plan is checked on the way. */
    public List<List<String>> tables(SparkSession session) {
        return parts(root)
                .flatMap(part -> {
                    if (part instanceof Read.NamedTable table) {
                        return Stream.of(Identifiers.split(table.getUnparsedIdentifier()));
                    }
                    LogicalPlan parsed = part instanceof SQL sql
                            ? SqlText.query(session, sql.getQuery())
                            : part instanceof Expression.ExpressionString text
                                    ? SqlText.selecting(session, text.getExpression())
                                    : new OneRowRelation();
                    StatementGuard.checkViewQuery(parsed);
                    return SqlText.tables(parsed).stream().map(table -> Scala.list(table.multipartIdentifier()));
                })
                .toList();
    }

    boolean runsPython() {
        return parts(root).anyMatch(PythonUDF.class::isInstance);
    }

    /** Some steps are analysed on the way. */
    LogicalPlan toCatalyst(SparkSession session) {
        return new SparkConnectPlanner(
                        new SessionHolder("lakeviews", UUID.randomUUID().toString(), session), Option.empty())
                .transformRelation(root);
    }

    private static Stream<Message> parts(Message message) {
        return Stream.concat(
                Stream.of(message),
                message.getAllFields().values().stream()
                        .flatMap(value -> value instanceof List<?> items ? items.stream() : Stream.of(value))
                        .filter(Message.class::isInstance)
                        .flatMap(part -> parts((Message) part)));
    }

    private static void check(Message part) {
        if (part instanceof Relation step
                && !STEPS.contains(step.getRelTypeCase().name())) {
            throw refused("the DataFrame step " + step.getRelTypeCase()
                    + ". Write that DataFrame to a table, and read the table");
        }
        if (part instanceof Read read
                && (read.getIsStreaming()
                        || !read.hasNamedTable()
                        || read.getNamedTable().getOptionsCount() > 0)) {
            throw refused(
                    "a path, a stream or reader options. Use spark.table(name), and for files a view USING OneLake_Files");
        }
        if (part instanceof Aggregate.Pivot pivot && pivot.getValuesCount() == 0) {
            throw refused("a pivot without its values, since its columns would depend on the rows. List the values");
        }
        if (part instanceof WithRelations with && with.getRoot().hasSql()) {
            throw refused(
                    "spark.sql with a DataFrame as an argument. Write that step with DataFrame methods, or in a WITH clause");
        }
        if (JVM_CODE.contains(part.getDescriptorForType().getName())) {
            throw refused("Java or Scala code. Use a Python UDF");
        }
    }

    private static LakeviewsException refused(String what) {
        return new LakeviewsException(ViewError.INVALID_DEFINITION, "A view cannot use " + what + ".");
    }
}
