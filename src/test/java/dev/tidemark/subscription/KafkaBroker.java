package dev.tidemark.subscription;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.ServiceProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real broker in KRaft mode, in a process of its own on loopback. Its topics have one partition. */
public final class KafkaBroker implements AutoCloseable {
    public static final String PASSWORD = "correct-horse";

    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%3$d
            sasl.enabled.mechanisms=PLAIN
            listener.name.sasl_plaintext.plain.sasl.jaas.config=\
            org.apache.kafka.common.security.plain.PlainLoginModule required user_feed="%4$s";
            log.dirs=%5$s
            log.cleaner.dedupe.buffer.size=2000000
            broker.session.timeout.ms=3000
            broker.heartbeat.interval.ms=500
            """;

    private final int port;
    private final int saslPort;
    private final Path settings;
    private ServiceProcess process;

    /** Starts it, without waiting. */
    public KafkaBroker(Path directory) throws IOException {
        int controllerPort;
        try (var one = free();
                var two = free();
                var three = free()) {
            port = one.getLocalPort();
            saslPort = two.getLocalPort();
            controllerPort = three.getLocalPort();
        }
        settings = Files.writeString(
                directory.resolve("kafka.properties"),
                SETTINGS.formatted(port, saslPort, controllerPort, PASSWORD, directory.resolve("kafka")));
        start();
    }

    /** The broker's process, which formats its directory unless that has been done. */
    public static void main(String[] settings) {
        StorageTool.execute(
                new String[] {
                    "format", "--ignore-formatted", "--config", settings[0], "--cluster-id", "dGlkZW1hcmstdGVzdHMtMQ"
                },
                System.out);
        kafka.Kafka.main(settings);
    }

    public void start() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        process = ServiceProcess.launch(
                List.of(
                        java,
                        "-Xmx400m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        KafkaBroker.class.getName(),
                        settings.toString()),
                Map.of("CLASSPATH", System.getProperty("java.class.path")));
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public String saslAddress() {
        return "127.0.0.1:" + saslPort;
    }

    /** Waits until the broker is up. */
    public void createTopic(String topic, Map<String, String> options) throws Exception {
        try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address()))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(options)))
                    .all()
                    .get();
        }
    }

    /** Reads the topic from its start until the condition holds. */
    public List<ConsumerRecord<String, String>> readUntil(
            String topic, Predicate<List<ConsumerRecord<String, String>>> enough) {
        var records = new ArrayList<ConsumerRecord<String, String>>();
        Map<String, Object> options =
                Map.of("bootstrap.servers", address(), "auto.offset.reset", "earliest", "fetch.max.wait.ms", 50);
        try (var consumer = new KafkaConsumer<>(options, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return enough.test(records);
            });
        }
        return records;
    }

    public List<ConsumerRecord<String, String>> read(String topic, int count) {
        return readUntil(topic, records -> records.size() >= count);
    }

    public static String header(ConsumerRecord<?, ?> record, String name) {
        return new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    /** SIGKILL. */
    @Override
    public void close() {
        process.kill();
    }

    private static ServerSocket free() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
