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
import java.util.stream.Collectors;

/** What the operator has set, before Quarkus starts: system properties, the environment, and the home's file. */
final class Settings {
    private static final String KAFKA = "kafka.";

    private final SmallRyeConfig given;

    Settings(Path file) throws IOException {
        SmallRyeConfigBuilder sources = new SmallRyeConfigBuilder()
                .addSystemSources()
                .addDefaultInterceptors()
                .withMapping(BrokerConfig.class);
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

    /** By their full keys. */
    Map<String, String> under(String prefix) {
        Map<String, String> found = new HashMap<>();
        given.getLatestPropertyNames()
                .forEach(name -> Optional.of(name)
                        .filter(key -> key.startsWith(prefix))
                        .flatMap(this::get)
                        .ifPresent(value -> found.put(name, value)));
        return found;
    }

    Map<String, String> kafka() {
        return under(KAFKA).entrySet().stream()
                .collect(Collectors.toMap(setting -> setting.getKey().substring(KAFKA.length()), Map.Entry::getValue));
    }

    BrokerConfig broker() {
        return given.getConfigMapping(BrokerConfig.class);
    }
}
