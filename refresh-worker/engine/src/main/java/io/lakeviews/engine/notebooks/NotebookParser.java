package io.lakeviews.engine.notebooks;

import com.google.common.collect.Maps;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.api.SqlReply;
import io.lakeviews.contracts.engine.SqlResult;
import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.Failure;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.engine.dataframes.DataFrameQuery;
import io.lakeviews.engine.spark.Expressions;
import io.lakeviews.engine.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Spark's parser, except that the statements which are the catalog's go there, and come back as their results. */
record NotebookParser(SparkSession session, ParserInterface spark, UnaryOperator<String> catalog)
        implements ParserInterface {
    /** Spark can parse these, but they are about schemas, or may be about a view. */
    private static final Pattern FOR_CATALOG = Pattern.compile(
            "SetCatalogAndNamespace|SetNamespaceCommand|ShowTables|ShowNamespacesCommand|(Create|Drop)Namespace|(Drop|Rename|Refresh)Table|(Set|Unset)TableProperties"
                    + "|OptimizeTableCommand|VacuumTableCommand|DescribeDelta.*|RestoreTableStatement");

    private static final Pattern SOURCE = Pattern.compile("(?i)(?:\\bFROM\\s|\\bJOIN\\s)\\s*`?(\\w++)`?+(?!\\.)");

    @Override
    public LogicalPlan parsePlan(String sql) {
        return parsed(sql, () -> spark.parsePlan(sql));
    }

    @Override
    public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters) {
        return parsed(sql, () -> spark.parsePlanWithParameters(sql, parameters));
    }

    @Override
    public LogicalPlan parseQuery(String sql) throws ParseException {
        return spark.parseQuery(sql);
    }

    @Override
    public Expression parseExpression(String sql) throws ParseException {
        return spark.parseExpression(sql);
    }

    @Override
    public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
        return spark.parseTableIdentifier(sql);
    }

    @Override
    public FunctionIdentifier parseFunctionIdentifier(String sql) throws ParseException {
        return spark.parseFunctionIdentifier(sql);
    }

    @Override
    public Seq<String> parseMultipartIdentifier(String sql) throws ParseException {
        return spark.parseMultipartIdentifier(sql);
    }

    @Override
    public StructType parseRoutineParam(String sql) throws ParseException {
        return spark.parseRoutineParam(sql);
    }

    @Override
    public StructType parseTableSchema(String sql) throws ParseException {
        return spark.parseTableSchema(sql);
    }

    @Override
    public DataType parseDataType(String sql) throws ParseException {
        return spark.parseDataType(sql);
    }

    private interface Parse {
        LogicalPlan run() throws ParseException;
    }

    private LogicalPlan parsed(String sql, Parse parse) {
        LogicalPlan plan;
        try {
            plan = parse.run();
        } catch (ParseException notSparks) {
            return inCatalog(completed(sql));
        }
        return FOR_CATALOG.matcher(plan.nodeName()).matches() ? inCatalog(sql) : plan;
    }

    /** fmlv sends a bare plan, to which this session's part is added. */
    private String completed(String sql) {
        Matcher bare = DataFrameQuery.TEXT.matcher(sql);
        // What SHOW CREATE gives is whole already: the Base64 of JSON starts so, and that of a plan cannot.
        if (!bare.find() || bare.group(1).startsWith("eyJ")) {
            refuseTemporary(SOURCE.matcher(sql).results().map(source -> List.of(source.group(1))));
            return sql;
        }
        String clauses = sql.substring(0, bare.start());
        DataFrameQuery query = DataFrameQuery.captured(session, bare.group(1), clauses);
        refuseTemporary(query.connectPlan().tables(session).stream());
        return clauses + query.text();
    }

    private void refuseTemporary(Stream<List<String>> tables) {
        tables.filter(name -> ConnectServer.isTemporaryView(session, name))
                .findAny()
                .ifPresent(name -> {
                    throw new LakeviewsException(
                            ViewError.TEMPORARY_VIEW_IN_VIEW,
                            String.join(".", name)
                                    + " is a temporary view, which ends with this session. Use its DataFrame or its query in the definition.");
                });
    }

    private LogicalPlan inCatalog(String sql) {
        Map<String, String> variables =
                Maps.filterKeys(Scala.map(session.conf().getAll()), key -> !key.startsWith("spark."));
        SqlReply reply = Json.read(
                catalog.apply(Json.write(new SqlCall(
                        sql,
                        null,
                        null,
                        null,
                        null,
                        new SqlCall.Session(
                                session.sessionUUID(), ConnectServer.context(session), Map.copyOf(variables))))),
                SqlReply.class);
        if (reply.code() != null) {
            throw new LakeviewsException(
                    new Failure(reply.code(), ErrorCategory.USER, reply.code() + ": " + reply.message()), null);
        }
        NameContext context = reply.session().context();
        if (!context.equals(ConnectServer.context(session))) {
            session.sessionState()
                    .catalogManager()
                    .setCurrentNamespace(new String[] {context.workspace(), context.lakehouse(), context.schema()});
        }
        return asPlan(
                reply.results().isEmpty()
                        ? SqlResult.EMPTY
                        : reply.results().get(reply.results().size() - 1));
    }

    /** Only whole numbers and Booleans come back from JSON as they were. All else is text. */
    private static LogicalPlan asPlan(SqlResult result) {
        Seq<Attribute> columns = Scala.seq(result.columns().stream()
                .map(column -> Expressions.column(
                        column.name(),
                        column.type().matches("boolean|int|bigint")
                                ? DataType.fromDDL(column.type())
                                : DataTypes.StringType))
                .toList());
        Seq<InternalRow> rows = Scala.seq(result.rows().stream()
                .map(row -> new GenericInternalRow(IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) == null
                                ? null
                                : Expressions.cast(
                                                Expressions.literal(String.valueOf(row.get(i))),
                                                columns.apply(i).dataType())
                                        .eval(InternalRow.empty()))
                        .toArray()))
                .toList());
        return new CommandResult(
                columns, new OneRowRelation(), new LocalTableScanExec(columns, rows, Option.empty()), rows);
    }
}
