package io.lakeviews.system;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** An embedded broker, reached as the services reach it. */
final class Broker implements AutoCloseable {
    private final Map<String, Object> settings = new HashMap<>();
    private final KafkaProducer<String, String> producer;

    Broker(Path home) throws IOException {
        Properties stored = new Properties();
        stored.load(new StringReader(Files.readString(home.resolve("state/kafka-services.properties"))));
        stored.forEach((key, value) -> settings.put(key.toString().substring("kafka.".length()), value));
        producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    void send(String topic, String key, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, key, value)).get();
    }

    /** The last messages of each partition. */
    List<ConsumerRecord<String, String>> recent(String topic, int count) {
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions =
                    await()
                            .pollInSameThread()
                            .until(() -> consumer.partitionsFor(topic), found -> !found.isEmpty())
                            .stream()
                            .map(part -> new TopicPartition(topic, part.partition()))
                            .toList();
            consumer.assign(partitions);
            consumer.endOffsets(partitions)
                    .forEach((partition, end) -> consumer.seek(partition, Math.max(0, end - count)));
            List<ConsumerRecord<String, String>> messages = new ArrayList<>();
            consumer.poll(Duration.ofSeconds(3)).forEach(messages::add);
            return messages;
        }
    }

    void delete(String topic) throws Exception {
        try (Admin admin = Admin.create(settings)) {
            delete(admin, topic);
        }
    }

    /** At once, as a service that is starting would. */
    void createAgain(String topic) throws Exception {
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(delete(admin, topic)));
        }
    }

    /** Returns what would take its place. */
    private static NewTopic delete(Admin admin, String topic) throws Exception {
        // The last fault may have deleted it too.
        int partitions = await().ignoreExceptions()
                .until(
                        () -> admin.describeTopics(List.of(topic))
                                .allTopicNames()
                                .get()
                                .get(topic)
                                .partitions()
                                .size(),
                        count -> count > 0);
        admin.deleteTopics(List.of(topic)).all().get();
        return new NewTopic(topic, partitions, (short) 1);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
