package io.lakeviews.detector;

import io.lakeviews.contracts.changes.Watch;
import io.lakeviews.contracts.messaging.Topics;
import io.lakeviews.support.kafka.Events;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Connects the detector to its topics. */
@ApplicationScoped
class DetectorService {
    private final Events events;
    private final ChangeDetector detector;

    DetectorService(Events events, DetectorConfig config) throws IOException {
        this.events = events;
        this.detector = new ChangeDetector(
                config.pollInterval(), change -> events.hint(Topics.SOURCE_CHANGES, change.key(), change));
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
    void stop() throws IOException {
        detector.close();
    }
}
