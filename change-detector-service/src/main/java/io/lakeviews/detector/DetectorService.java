package io.lakeviews.detector;

import jakarta.enterprise.context.ApplicationScoped;
import io.smallrye.reactive.messaging.annotations.Blocking;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import io.lakeviews.support.kafka.Events;
import java.io.IOException;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import jakarta.annotation.PreDestroy;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.contracts.changes.Watch;
/** Connects the detector to its topics. */
@ApplicationScoped
class DetectorService {
    private final Events events;
    private final ChangeDetector detector;

    DetectorService(Events events, DetectorConfig config) throws IOException {
        this.events = events;
        this.detector = new ChangeDetector(config.pollInterval(), change -> events.hint(Topics.SOURCE_CHANGES, change.key(), change));
    }

    @Incoming("detector-watches")
    @Blocking
    void onWatch(ConsumerRecord<String, String> message) {
        if (message.value() == null) {
            detector.forget(message.key());
        } else {
            events.consume(message, Watch.class, detector::watch);
        }
    }

    @PreDestroy
    void stop() throws IOException { detector.close(); }
}
