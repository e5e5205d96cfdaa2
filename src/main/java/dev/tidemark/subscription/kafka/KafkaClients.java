package dev.tidemark.subscription.kafka;

import dev.tidemark.subscription.definition.KafkaTarget;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.outlet.DeliveryFailure;
import dev.tidemark.subscription.outlet.Destinations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sets up Kafka's own clients. */
public final class KafkaClients {
    private static final int CHECK_MILLIS = 5000;
    private static final int LEAST_BUFFER_BYTES = 1 << 20;

    private KafkaClients() {}

    /** Throws a {@link DeliveryFailure} with the cause unless the settings are valid and a broker takes them. */
    public static void check(KafkaTarget target, OutletSecrets secrets) {
        target.hosts().forEach(Destinations::resolve);
        producer(target, secrets).close(Duration.ZERO);
        Admin admin = Admin.create(settings(target, secrets));
        try {
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(CHECK_MILLIS))
                    .clusterId()
                    .get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof org.apache.kafka.common.errors.TimeoutException
                    ? new DeliveryFailure("No Kafka broker answered at " + target.bootstrapServers()
                            + " within five seconds, with this security.protocol.")
                    : explain(failure);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw explain(stopping);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    static KafkaProducer<byte[], byte[]> producer(KafkaTarget target, OutletSecrets secrets) {
        Map<String, Object> settings = settings(target, secrets);
        settings.putIfAbsent("batch.size", 64 << 10);
        int largest = Integer.parseInt(target.properties().getOrDefault("max.request.size", "0"));
        settings.putAll(Map.of(
                "enable.idempotence",
                true,
                "acks",
                "all",
                "buffer.memory",
                Math.max(LEAST_BUFFER_BYTES, largest),
                "max.block.ms",
                10_000,
                "request.timeout.ms",
                10_000,
                "delivery.timeout.ms",
                20_000));
        try {
            return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        } catch (KafkaException failure) {
            throw explain(failure);
        }
    }

    static DeliveryFailure explain(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() instanceof KafkaException inner) {
            cause = inner;
        }
        boolean tooLarge = cause instanceof RecordTooLargeException || cause instanceof RecordBatchTooLargeException;
        String message = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
        return new DeliveryFailure(
                "Kafka reported: " + message + (message.endsWith(".") ? "" : "."), tooLarge, Duration.ZERO);
    }

    private static Map<String, Object> settings(KafkaTarget target, OutletSecrets secrets) {
        var settings = new HashMap<String, Object>(Map.of(
                "bootstrap.servers", target.bootstrapServers(),
                "client.id", "tidemark",
                "sasl.mechanism", "PLAIN",
                "metric.reporters", "",
                "enable.metrics.push", false));
        settings.putAll(target.properties());
        settings.putAll(secrets.kafka());
        // Without one, the client would look for a login in the JVM's own files.
        if (String.valueOf(settings.get("security.protocol"))
                        .toUpperCase(Locale.ROOT)
                        .startsWith("SASL")
                && !settings.containsKey("sasl.jaas.config")) {
            throw new DeliveryFailure("This security.protocol needs a login in sasl.jaas.config.");
        }
        if (settings.containsKey("ssl.truststore.certificates")) {
            settings.put("ssl.truststore.type", "PEM");
        }
        if (settings.containsKey("ssl.keystore.key")) {
            settings.put("ssl.keystore.type", "PEM");
        }
        return settings;
    }
}
