package io.lakeviews.support.kafka;

import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Starts a consumer a little in the past, since the answers to its process's first commands may come before it has joined. */
@ApplicationScoped
@Identifier("recent")
class RecentMessages implements KafkaConsumerRebalanceListener {
    private static final int MESSAGES = 200;

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> assigned) {
        Map<TopicPartition, Long> first = consumer.beginningOffsets(assigned);
        consumer.endOffsets(assigned)
                .forEach((partition, end) ->
                        consumer.seek(partition, Math.max(first.getOrDefault(partition, 0L), end - MESSAGES)));
    }
}
