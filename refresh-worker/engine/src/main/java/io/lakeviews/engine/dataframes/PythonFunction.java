package io.lakeviews.engine.dataframes;

import io.lakeviews.engine.spark.Scala;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.api.python.SimplePythonFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.python.UserDefinedPythonFunction;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * A Python UDF that a session registered by name.
 *
 * @param code pickled, in Base64
 * @param type the JSON of its result's type
 */
record PythonFunction(String name, String code, String type, int evalType, String python, boolean deterministic) {
    /** Those of the session's own functions that the text mentions. */
    static List<PythonFunction> mentioned(SparkSession session, String text) {
        var registry = session.sessionState().functionRegistry();
        return Scala.list(registry.listFunction()).stream()
                .filter(name -> registry.lookupFunction(name)
                                .exists(info -> info.getSource().equals("python_udf"))
                        && Pattern.compile("(?i)\\b" + Pattern.quote(name.funcName()) + "\\b")
                                .matcher(text)
                                .find())
                .map(name -> registry.lookupFunctionBuilder(name).get().apply(Scala.seq(List.of())))
                .filter(PythonUDF.class::isInstance)
                .map(PythonUDF.class::cast)
                .map(call -> new PythonFunction(
                        call.name(),
                        Base64.getEncoder()
                                .encodeToString(com.google.common.primitives.Bytes.toArray(
                                        Scala.list(call.func().command()).stream()
                                                .map(Byte.class::cast)
                                                .toList())),
                        call.dataType().json(),
                        call.evalType(),
                        call.func().pythonVer(),
                        call.udfDeterministic()))
                .sorted(Comparator.comparing(PythonFunction::name))
                .toList();
    }

    Expression call(Seq<Expression> arguments) {
        // The same choice of interpreter as Spark Connect makes for a UDF that is part of a plan.
        String interpreter = System.getenv()
                .getOrDefault("PYSPARK_PYTHON", System.getenv().getOrDefault("PYSPARK_DRIVER_PYTHON", "python3"));
        return new UserDefinedPythonFunction(
                        name,
                        new SimplePythonFunction(
                                Base64.getDecoder().decode(code),
                                new HashMap<>(),
                                new ArrayList<>(),
                                interpreter,
                                python,
                                new ArrayList<>(),
                                null),
                        DataType.fromJson(type),
                        evalType,
                        deterministic)
                .builder(arguments);
    }
}
