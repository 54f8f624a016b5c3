package io.lakeviews.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeviews.contracts.engine.Engine;
import io.lakeviews.contracts.engine.EngineFactory;
import io.lakeviews.contracts.engine.SqlRequest;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.refresh.RefreshCommand;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;

/** A worker's engine alone, in a process that takes a command a line and answers with its result. */
public final class Racer {
    private Racer() {}

    public static void main(String... folders) throws IOException {
        Engine engine = ServiceLoader.load(EngineFactory.class)
                .findFirst()
                .orElseThrow()
                .start(folders[0], Path.of(folders[1]), Map.of());
        engine.sql(new SqlRequest("", NameContext.DEFAULT, Map.of(), folders[2], 1));
        System.out.println("ready");
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> System.out.println(Json.write(engine.execute(Json.read(line, RefreshCommand.class)))));
        engine.close();
    }
}
