package io.lakeviews.support.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeviews.contracts.errors.ErrorCategory;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.support.Metrics;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Publishes JSON with CloudEvents headers, and reads it back. */
@ApplicationScoped
public class Events {
    private static final Logger LOG = Logger.getLogger(Events.class);

    private static final Set<String> FROM_USERS = Set.of(Topics.REFRESH_REQUESTS, Topics.STORAGE_EVENTS);

    /** A database that is down is no fault of the message, which waits for it. */
    private static final dev.failsafe.RetryPolicy<Object> OUTAGES = dev.failsafe.RetryPolicy.builder()
            .handleIf(failure -> failure instanceof LakeviewsException known
                    && known.failure().category() == ErrorCategory.EXTERNAL)
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(10))
            .withMaxRetries(-1)
            .build();

    private final Emitter<ProducerRecord<String, @Nullable String>> emitter;

    Events(
            @Channel("events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    Emitter<ProducerRecord<String, @Nullable String>> emitter) {
        this.emitter = emitter;
        // At zero from the start, so that the first dead letter shows as an increase.
        Metrics.registry().counter("mlv_dead_letters");
    }

    /** Completes when the broker has it. A null value deletes the key from a compacted topic. */
    public CompletableFuture<Void> publish(String topic, String key, @Nullable Object value) {
        // Only results carry users' data, to the catalog, which shows it to admins.
        return publishJson(
                topic,
                key,
                value == null
                        ? null
                        : topic.equals(Topics.REFRESH_RESULTS) ? Json.write(value) : Json.writeWithoutData(value));
    }

    private CompletableFuture<Void> publishJson(String topic, String key, @Nullable String json) {
        ProducerRecord<String, @Nullable String> message = new ProducerRecord<>(topic, key, json);
        add(
                message.headers(),
                Map.of(
                        "ce_specversion",
                        "1.0",
                        "ce_id",
                        UUID.randomUUID().toString(),
                        "ce_source",
                        "/lakeviews",
                        "ce_type",
                        "io.lakeviews." + topic.substring(topic.indexOf('.') + 1) + ".v1",
                        "ce_time",
                        Instant.now().toString(),
                        "content-type",
                        "application/json"));
        return emitter.send(message).toCompletableFuture();
    }

    /** For a hint, whose loss the services make up for by themselves. */
    public void hint(String topic, String key, @Nullable Object value) {
        CompletableFuture<Void> unused = publish(topic, key, value).exceptionally(failure -> {
            LOG.warnf("Could not publish to %s: %s", topic, failure.toString());
            return null;
        });
    }

    /** A message that cannot be read or used goes to the dead letters, so that it never blocks its topic. */
    public <T> void consume(
            ConsumerRecord<String, String> message, Class<T> type, java.util.function.Consumer<T> handler) {
        try {
            T value = Json.read(requireNonNullElse(message.value(), "null"), type);
            dev.failsafe.Failsafe.with(OUTAGES).run(() -> handler.accept(value));
        } catch (RuntimeException e) {
            LOG.warnf(
                    "A message on %s could not be used (%s), and went to %s",
                    message.topic(), e.getClass().getSimpleName(), Topics.DEAD_LETTERS);
            emitter.send(deadLetter(message, e)).toCompletableFuture().join();
            Metrics.registry().counter("mlv_dead_letters").inc();
        }
    }

    /** Any client may read dead letters, so of our own messages, which may hold data, one tells only where it is. */
    static ProducerRecord<String, @Nullable String> deadLetter(
            ConsumerRecord<String, String> message, RuntimeException cause) {
        boolean copied = FROM_USERS.contains(message.topic());
        ProducerRecord<String, @Nullable String> letter =
                new ProducerRecord<>(Topics.DEAD_LETTERS, message.key(), copied ? message.value() : "{}");
        add(
                letter.headers(),
                Map.of(
                        "dead-letter-topic",
                        message.topic(),
                        "dead-letter-partition",
                        Integer.toString(message.partition()),
                        "dead-letter-offset",
                        Long.toString(message.offset()),
                        "dead-letter-reason",
                        copied
                                ? String.valueOf(cause.getMessage())
                                : cause.getClass().getSimpleName()));
        return letter;
    }

    private static void add(Headers headers, Map<String, String> values) {
        values.forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
    }
}
