package io.lakeviews.support.kafka;

import io.lakeviews.contracts.messaging.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics that are missing. */
public final class TopicSetup {
    /** The most workers that can share the commands, and the most detectors that can share the watches. */
    private static final int SHARED_PARTITIONS = 12;

    private TopicSetup() {}

    /** Gives the ids of those that were there already. A topic that was deleted and created again has a new one. */
    public static Set<Uuid> ensure(Admin admin) throws InterruptedException, ExecutionException {
        List<NewTopic> topics = new ArrayList<>(List.of(
                topic(Topics.WATCHES, SHARED_PARTITIONS).configs(Map.of("cleanup.policy", "compact")),
                topic(Topics.REFRESH_COMMANDS, SHARED_PARTITIONS),
                topic(Topics.WORKER_HEARTBEATS, 1).configs(Map.of("retention.ms", "600000", "segment.ms", "600000"))));
        Stream.of(
                        Topics.REFRESH_REQUESTS,
                        Topics.RUN_EVENTS,
                        Topics.DEAD_LETTERS,
                        Topics.ALERTS,
                        Topics.STORAGE_EVENTS,
                        Topics.VIEW_LAGS,
                        Topics.SOURCE_CHANGES,
                        Topics.REFRESH_RESULTS)
                .forEach(name -> topics.add(topic(name, 1)));
        Map<String, TopicListing> existing =
                admin.listTopics().namesToListings().get();
        Set<Uuid> ids = topics.stream()
                .flatMap(topic -> Stream.ofNullable(existing.get(topic.name())))
                .map(TopicListing::topicId)
                .collect(Collectors.toSet());
        topics.removeIf(topic -> existing.containsKey(topic.name()));
        for (KafkaFuture<Void> created : admin.createTopics(topics).values().values()) {
            try {
                created.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
        return ids;
    }

    /** The broker chooses the replication. */
    private static NewTopic topic(String name, int partitions) {
        return new NewTopic(name, Optional.of(partitions), Optional.empty());
    }
}
