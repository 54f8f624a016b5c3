package io.lakeviews.catalog.statements;

import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.api.Deployment;
import io.lakeviews.contracts.api.SqlCall;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.errors.ViewError;
import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import io.lakeviews.contracts.views.ViewDefinition;
import io.lakeviews.support.http.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a folder of SQL files says should exist. */
final class Declarations {
    private static final Pattern QUERY = Pattern.compile("(?is)(SELECT|WITH|VALUES|\\().*");
    private static final Pattern SCHEMA = Pattern.compile(
            "(?is)CREATE\\s+(?:SCHEMA|DATABASE)\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?((?:`[^`]+`|[\\w.])+).*");

    record Declared(ViewDefinition definition, String file) {}

    /** An ALTER LAKEHOUSE or ALTER WORKSPACE. */
    record Setting(String scope, NameContext context, ViewSqlParser.PropertyChangeContext change, String file) {}

    final List<Setting> settings = new ArrayList<>();
    final Map<TableName, Declared> views = new TreeMap<>();
    final Set<NameContext> schemas = new LinkedHashSet<>();
    /** The statements that are not run, and those that cannot be read. */
    final List<Deployment.Step> others = new ArrayList<>();

    Declarations(SqlResource.Parts parts, Deployment deployment) {
        Map<TableName, Deployment.Step> drops = new LinkedHashMap<>();
        for (Deployment.File file : Errors.required(deployment.files(), "the field files")) {
            SqlSession session = new SqlSession(
                    parts,
                    new SqlCall.Session("", file.context(), requireNonNullElse(deployment.variables(), Map.of())));
            List<Script.Statement> statements = split(file);
            for (Script.Statement written : statements) {
                String place = file.path() + ":" + written.line();
                String start =
                        com.google.common.base.Ascii.truncate(written.text().replaceAll("\\s+", " "), 60, "...");
                try {
                    Script.Statement statement =
                            Script.withVariables(written, session.state().settings());
                    if (statements.size() == 1
                            && file.path().endsWith(".sql")
                            && !file.path().endsWith("notebook-content.sql")
                            && QUERY.matcher(statement.text()).matches()) {
                        statement = namedByPath(file, statement);
                    }
                    NameContext context = session.state().context();
                    ViewSqlParser.CommandContext command =
                            Syntax.parse(statement).orElse(null);
                    Matcher schema = SCHEMA.matcher(statement.text());
                    Deployment.Step notRun = new Deployment.Step(
                            Deployment.Action.not_run, start, place, "It declares no view, schema or properties.");
                    if (command instanceof ViewSqlParser.CreateViewContext create && create.EXPLAIN() == null) {
                        declare(Definitions.of(create, context), place);
                    } else if (command instanceof ViewSqlParser.DropViewContext drop) {
                        drops.put(context.resolve(Syntax.parts(drop.name())), notRun);
                    } else if (command instanceof ViewSqlParser.AlterDefaultsContext alter) {
                        settings.add(
                                new Setting(Defaults.scope(alter, context), context, alter.propertyChange(), place));
                    } else if (command instanceof ViewSqlParser.UseContext use) {
                        session.use(use, schemas::contains);
                    } else if (command instanceof ViewSqlParser.SetContext) {
                        session.visit(command);
                    } else if (schema.matches()) {
                        schemas.add(context.resolveSchema(Identifiers.split(schema.group(1))));
                    } else {
                        others.add(notRun);
                    }
                } catch (LakeviewsException e) {
                    others.add(broken(start, place, e));
                }
            }
        }
        // A DROP before a CREATE is how a script replaces a view.
        drops.keySet().removeAll(views.keySet());
        others.addAll(drops.values());
    }

    static Deployment.Step broken(String name, String file, LakeviewsException cause) {
        return new Deployment.Step(
                Deployment.Action.broken, name, file, cause.failure().code() + ": " + cause.getMessage());
    }

    private List<Script.Statement> split(Deployment.File file) {
        try {
            return Script.split(file.sql());
        } catch (LakeviewsException e) {
            others.add(broken("", file.path(), e));
            return List.of();
        }
    }

    private void declare(ViewDefinition view, String place) {
        Declared first = views.putIfAbsent(view.name(), new Declared(view, place));
        if (first != null) {
            throw new LakeviewsException(
                    ViewError.VIEW_ALREADY_EXISTS,
                    view.name() + " is also defined at " + first.file() + ". Remove one of the two.");
        }
        schemas.add(NameContext.of(view.name()));
    }

    /** A file with only a query takes its schema from its folder, and its name from itself. */
    private static Script.Statement namedByPath(Deployment.File file, Script.Statement query) {
        List<String> steps = List.of(
                file.path().substring(0, file.path().length() - ".sql".length()).split("/", -1));
        return new Script.Statement(
                "CREATE MATERIALIZED LAKE VIEW "
                        + file.context().resolve(steps.subList(Math.max(0, steps.size() - 2), steps.size())) + " AS "
                        + query.text(),
                query.line(),
                1);
    }
}
