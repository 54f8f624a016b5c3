package io.lakeviews.detector;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.support.kafka.Events;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.annotations.Blocking;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Connects the detector to its topics. The detectors share the watches by partition. */
@ApplicationScoped
@Identifier("watches")
class DetectorService implements KafkaConsumerRebalanceListener {
    private final Events events;
    private final ChangeDetector detector;
    private final Map<String, Integer> partitions = new ConcurrentHashMap<>();

    DetectorService(Events events, DetectorConfig config) throws IOException {
        this.events = events;
        this.detector = new ChangeDetector(
                config.pollInterval(),
                config.remotePollInterval(),
                change -> events.hint(Topics.SOURCE_CHANGES, change.key(), change));
    }

    @Incoming("detector-watches")
    @Blocking
    void onWatch(ConsumerRecord<String, String> message) {
        if (message.value() == null) {
            detector.forget(message.key());
        } else {
            events.consume(message, Watch.class, watch -> {
                detector.watch(watch);
                partitions.put(watch.key(), message.partition());
            });
        }
    }

    @Incoming("detector-storage")
    @Blocking
    void onStorageEvent(ConsumerRecord<String, String> message) {
        events.consume(
                message, JsonNode.class, event -> StorageEvents.objects(event).forEach(detector::notice));
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> assigned) {
        if (!assigned.isEmpty()) {
            consumer.seekToBeginning(assigned);
        }
    }

    @Override
    public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> revoked) {
        partitions.forEach((key, partition) -> {
            if (revoked.contains(new TopicPartition(Topics.WATCHES, partition)) && partitions.remove(key, partition)) {
                detector.forget(key);
            }
        });
    }

    @PreDestroy
    void stop() throws IOException {
        detector.close();
    }
}
