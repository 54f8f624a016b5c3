package io.lakeviews.engine.dataframes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.engine.spark.EarlyRule;
import io.lakeviews.engine.spark.SparkErrors;
import io.lakeviews.engine.spark.Trees;
import io.lakeviews.engine.sql.SqlText;
import io.lakeviews.engine.sql.StatementGuard;
import io.lakeviews.lake.Formats;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The query of a PySpark view. In a definition it stands as {@code DATAFRAME '...'}, around the Base64 of this
 * record's JSON, so that all that handles a definition as text handles it too.
 *
 * @param spark the version that it was defined on
 * @param plan a Spark Connect relation, in Base64
 * @param renamed where the sources that were renamed since are now
 * @param spellings the names to read in place of those in the plan; only an exported view has any
 */
public record DataFrameQuery(
        int format,
        String spark,
        String plan,
        List<PythonFunction> functions,
        Map<TableName, TableName> renamed,
        @Nullable Map<String, List<String>> spellings) {
    /** At the end of a statement, or as a whole query. */
    public static final Pattern TEXT = Pattern.compile("(?i)\\bDATAFRAME\\s+'([A-Za-z0-9+/=]*)'$");

    static final String APPLY_AGAIN = "Run the notebook or script that defines the view again, with replace=True.";
    private static final int FORMAT = 1;
    /** A release that did not know of spellings would read other tables. */
    private static final int WITH_SPELLINGS = 2;

    /** Empty for a query in SQL. */
    public static Optional<DataFrameQuery> of(@Nullable String query) {
        Matcher text = TEXT.matcher(requireNonNullElse(query, ""));
        try {
            return text.matches()
                    ? Optional.of(Formats.read(
                            new String(Base64.getDecoder().decode(text.group(1)), UTF_8),
                            WITH_SPELLINGS,
                            DataFrameQuery.class,
                            Path.of("The DataFrame")))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            throw new LakeviewsException(
                    ViewError.INVALID_DEFINITION, "This is not a DataFrame that fmlv stored. " + APPLY_AGAIN, e);
        }
    }

    /** Takes along the session's named UDFs that the plan or the view's other clauses call. */
    public static DataFrameQuery captured(SparkSession session, String plan, String clauses) {
        return new DataFrameQuery(
                FORMAT,
                session.version(),
                plan,
                PythonFunction.mentioned(
                        session,
                        clauses + " "
                                + ConnectPlan.of(Base64.getDecoder().decode(plan))
                                        .root()),
                Map.of(),
                null);
    }

    public String text() {
        return "DATAFRAME '"
                + Base64.getEncoder().encodeToString(Json.write(this).getBytes(UTF_8)) + "'";
    }

    public ConnectPlan connectPlan() {
        return ConnectPlan.of(Base64.getDecoder().decode(plan));
    }

    public boolean runsPython() {
        return !functions.isEmpty() || connectPlan().runsPython();
    }

    /** Where a table that the plan names is now. */
    public TableName current(NameContext context, List<String> written) {
        TableName name = context.resolve(spelling(written));
        return renamed.getOrDefault(name, name);
    }

    /** {@code speller} is given a name as it stands and the table that it means, and gives the name to use. */
    public DataFrameQuery respelled(
            SparkSession session, NameContext context, BiFunction<List<String>, TableName, List<String>> speller) {
        Map<String, List<String>> all = new TreeMap<>();
        for (List<String> written : connectPlan().tables(session)) {
            List<String> spelling = speller.apply(spelling(written), current(context, written));
            if (!spelling.equals(written)) {
                all.put(key(written), spelling);
            }
        }
        return new DataFrameQuery(
                all.isEmpty() ? FORMAT : WITH_SPELLINGS, spark, plan, functions, Map.of(), all.isEmpty() ? null : all);
    }

    public DataFrameQuery withRenamed(TableName from, TableName to) {
        Map<TableName, TableName> all = new TreeMap<>(renamed);
        all.replaceAll((written, now) -> now.equals(from) ? to : now);
        all.putIfAbsent(from, to);
        return new DataFrameQuery(format, spark, plan, functions, all, spellings);
    }

    /** {@code resolver} gives a fresh leaf for a name as it was written. */
    public LogicalPlan analyse(SparkSession session, Function<List<String>, LogicalPlan> resolver) {
        try {
            return EarlyRule.during(
                    unresolved -> {
                        StatementGuard.checkViewQuery(unresolved);
                        return Trees.rewrite(
                                SqlText.withTables(unresolved, resolver),
                                node -> Trees.rewriteExpressions(node, this::bound));
                    },
                    () -> SqlText.analyse(session, connectPlan().toCatalyst(session)));
        } catch (Exception e) { // Scala throws checked exceptions undeclared.
            if (spark.equals(session.version())) {
                throw e;
            }
            throw new LakeviewsException(
                    ViewError.INVALID_DEFINITION,
                    "The DataFrame was stored by Spark " + spark + ", and " + session.version() + " cannot plan it. "
                            + APPLY_AGAIN + " The cause: "
                            + SparkErrors.translate(e).getMessage(),
                    e);
        }
    }

    /** The call of one of its functions, or else the same expression. */
    public Expression bound(Expression part) {
        return part instanceof UnresolvedFunction call
                ? functions.stream()
                        .filter(function -> function.name()
                                .equalsIgnoreCase(call.nameParts().mkString(".")))
                        .findAny()
                        .map(function -> function.call(call.arguments()))
                        .orElse(part)
                : part;
    }

    private List<String> spelling(List<String> written) {
        return spellings == null ? written : spellings.getOrDefault(key(written), written);
    }

    private static String key(List<String> name) {
        return String.join(".", name.stream().map(Identifiers::quoted).toList());
    }
}
