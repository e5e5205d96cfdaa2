package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.ConnectJson;
import dev.tidemark.bench.rig.Debezium;
import dev.tidemark.bench.rig.Kafka;
import dev.tidemark.bench.rig.SealerPause;
import dev.tidemark.bench.rig.Service;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A backlog into one broker, with the same envelopes and producer settings on both sides. */
public final class KafkaBacklog {
    /** What the service's producer has, beside Kafka's defaults. */
    private static final Map<String, Object> PRODUCER =
            Map.of("enable.idempotence", true, "acks", "all", "batch.size", 64 << 10, "buffer.memory", 1 << 20);

    private static final String SUBSCRIPTION = "/v1/subscriptions/kafka";
    private static final int POLL_MILLIS = 5;

    /** Writes the rows, and gives the time at which delivery could begin. */
    private interface Release {
        long after(Timing.Action writes) throws Exception;
    }

    private final Bench bench;
    private final Service service;
    private final Kafka kafka;
    private final int rows;

    private KafkaBacklog(Bench bench, Service service) throws Exception {
        this.bench = bench;
        this.service = service;
        kafka = bench.rig().kafka();
        rows = bench.scaled(100_000);
    }

    public static void run(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase(), "-Xmx256m")) {
            new KafkaBacklog(bench, service).compare();
        }
    }

    private void compare() throws Exception {
        var ours = Items.tracked(service, "kafka_ours");
        var theirs = Items.create(service.sql(), "kafka_debezium");
        kafka.createTopic(topic(ours));
        kafka.createTopic(topic(theirs));
        service.admin().send("PUT", SUBSCRIPTION, """
                {"tables": ["%s"], "kafka": {"bootstrapServers": "%s", "topicPrefix": "bench"}}""".formatted(ours.name(), kafka.address()));
        double[] rates = Timing.medians(
                bench.runs(),
                List.of(
                        () -> rate(ours, this::whilePaused),
                        () -> rate(ours, writes -> SealerPause.during(service, writes)),
                        () -> debezium(theirs)));
        bench.report().compare("A backlog into Kafka", "/s", rates[0], "Debezium", rates[2], Target.atLeast(2));
        bench.report()
                .compare(
                        "A backlog into Kafka, sealing included",
                        "/s",
                        rates[1],
                        "Debezium",
                        rates[2],
                        Target.atLeast(2));
    }

    private long whilePaused(Timing.Action writes) throws Exception {
        service.admin().send("POST", SUBSCRIPTION + "/pause", "{}");
        writes.run();
        service.catchUp();
        long start = System.nanoTime();
        service.admin().send("POST", SUBSCRIPTION + "/resume", "{}");
        return start;
    }

    /** Converts and sends as a worker of Kafka Connect does, without waiting for the broker. */
    private double debezium(Items items) throws Exception {
        var settings = new HashMap<>(PRODUCER);
        settings.put("bootstrap.servers", kafka.address());
        var json = new ConnectJson(false);
        var options = Map.of("topic.prefix", "bench", "decimal.handling.mode", "string");
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
                var debezium = new Debezium(
                        bench.rig().postgres(), items.sql(), items.name(), POLL_MILLIS, options, record -> {
                            var unused = producer.send(
                                    new ProducerRecord<>(record.topic(), json.key(record), json.value(record)));
                        })) {
            return rate(items, debezium::pausedDuring);
        }
    }

    private double rate(Items items, Release release) throws Exception {
        long first = items.nextId();
        long offset = kafka.records(topic(items));
        service.settle();
        long start = release.after(() -> items.insertInTransactions(first, rows));
        Check.eventually("all records", () -> kafka.records(topic(items)) >= offset + rows);
        long end = System.nanoTime();
        var arrivals = new Arrivals(first, rows);
        kafka.readKeys(
                topic(items),
                offset,
                key -> arrivals.add(Long.parseLong(key, "{\"id\":".length(), key.length() - 1, 10), end));
        arrivals.requireAll();
        return rows / ((end - start) / 1e9);
    }

    private static String topic(Items items) {
        return "bench.public." + items.name();
    }
}
