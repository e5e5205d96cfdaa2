package dev.tidemark.bench.rig;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;

/** One Kafka broker in KRaft mode, in a process of its own, with topics of one partition. */
public final class Kafka {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%2$d
            log.dirs=%3$s
            """;

    private final String address = "127.0.0.1:" + Programs.freePort();
    private final Process process;
    private final Admin admin;

    Kafka(Path scratch) throws Exception {
        String settings = Files.writeString(
                        scratch.resolve("kafka.properties"),
                        SETTINGS.formatted(address, Programs.freePort(), scratch.resolve("kafka")))
                .toString();
        Programs.output(
                java("kafka.tools.StorageTool", "format", "--config", settings, "--cluster-id=" + Uuid.randomUuid()),
                Map.of());
        process = Programs.start(java("kafka.Kafka", settings), Map.of(), scratch.resolve("kafka.log"));
        admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address));
    }

    public String address() {
        return address;
    }

    public void createTopic(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }

    public long records(String topic) throws Exception {
        var partition = new TopicPartition(topic, 0);
        return admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
    }

    /** Passes on the keys from an offset to the topic's end. */
    public void readKeys(String topic, long from, Consumer<String> keys) throws Exception {
        var partition = new TopicPartition(topic, 0);
        long end = records(topic);
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", address),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofSeconds(1)).forEach(record -> keys.accept(record.key()));
            }
        }
    }

    void stop() {
        admin.close(Duration.ZERO);
        Programs.stop(process);
    }

    private static List<String> java(String... program) {
        var command = new ArrayList<>(List.of(
                "java",
                "-Xmx512m",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(program));
        return command;
    }
}
