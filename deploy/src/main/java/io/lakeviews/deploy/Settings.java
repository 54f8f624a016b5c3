package io.lakeviews.deploy;

import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** What the operator has set, before Quarkus starts: system properties, the environment, and the home's file. */
final class Settings {
    private static final String KAFKA = "kafka.";

    private final SmallRyeConfig given;

    Settings(Path file) throws IOException {
        SmallRyeConfigBuilder sources = new SmallRyeConfigBuilder().addSystemSources();
        if (Files.exists(file)) {
            sources.withSources(new PropertiesConfigSource(file.toUri().toURL(), 260));
            System.setProperty("quarkus.config.locations", file.toUri().toString());
        }
        this.given = sources.build();
    }

    Optional<String> get(String key) {
        return given.getOptionalValue(key, String.class);
    }

    /** Sets the key unless the operator has, and gives its value. */
    String orElse(String key, Callable<String> fallback) throws Exception {
        Optional<String> value = get(key);
        String chosen = value.isPresent() ? value.get() : fallback.call();
        System.setProperty(key, chosen);
        return chosen;
    }

    void setKafka(Map<String, String> client) {
        client.forEach((key, value) -> System.setProperty(KAFKA + key, value));
    }

    Map<String, Object> kafka() {
        Map<String, Object> client = new HashMap<>();
        given.getLatestPropertyNames()
                .forEach(name -> get(name)
                        .filter(value -> name.startsWith(KAFKA))
                        .ifPresent(value -> client.put(name.substring(KAFKA.length()), value)));
        return client;
    }
}
