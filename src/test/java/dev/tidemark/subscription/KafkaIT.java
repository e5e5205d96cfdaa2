package dev.tidemark.subscription;

import static dev.tidemark.subscription.Subscribed.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaIT {
    /** The benchmark's row {@code envelopes} records these from Debezium itself. */
    private static final Path DEBEZIUM = Path.of("src/test/resources/debezium");

    private static final String PLAIN = "{'tables': ['%s'], 'start': '%s', 'kafka': {'bootstrapServers': '%s'}}";

    @TempDir
    static Path scratch;

    private static KafkaBroker broker;
    private static TestDatabase db;
    private static ServiceProcess service;
    private static TestApi api;

    @BeforeAll
    static void start() throws Exception {
        broker = new KafkaBroker(scratch);
        db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db);
        api = service.api();
        broker.createTopic("tidemark.events", Map.of());
    }

    @AfterAll
    static void stop() {
        service.stop();
        broker.close();
    }

    @Test
    void keysEnvelopesTombstonesAndTruncatesAreDebeziums() throws IOException {
        db.execute(Files.readString(DEBEZIUM.resolve("table.sql")));
        String start = api.track(TableName.parse("sample")).readerFromNow().token();
        db.execute(Files.readString(DEBEZIUM.resolve("changes.sql")));
        String definition =
                "{'tables': ['sample'], 'start': '%1$s', 'kafka': {'bootstrapServers': '%2$s', 'topicPrefix': '%3$s', 'decimals': '%3$s', 'schemas': %4$s}}";

        for (String decimals : List.of("string", "double", "precise")) {
            var theirs = Files.readAllLines(DEBEZIUM.resolve(decimals + ".ndjson")).stream()
                    .map(TestJson::parse)
                    .toList();
            try (var unused =
                    Subscribed.to(api, definition, start, broker.address(), decimals, decimals.equals("precise"))) {
                var ours = broker.read(decimals + ".public.sample", theirs.size());
                assertThat(ours).hasSize(10);
                for (int i = 0; i < ours.size(); i++) {
                    assertThat(comparable(asRecorded(ours.get(i))))
                            .as("record %d with %s", i, decimals)
                            .isEqualTo(comparable(theirs.get(i)));
                }
            }
        }
    }

    @Test
    void aSnapshotComesAsReadsAndOtherEntriesKeepOffTheTablesTopic() {
        db.execute(
                "create table \"odd name\" (id int primary key, v text, password text); insert into \"odd name\" values (1, 'a', 'hidden')");
        api.track(TableName.parse("\"odd name\""));
        try (var unused = Subscribed.to(api, PLAIN, "\\\"odd name\\\"", "snapshot", broker.address())) {
            db.execute(
                    "alter table \"odd name\" add n int; set local tidemark.actor = 'ann'; update \"odd name\" set n = 5");
            api.post("/v1/erasures", Map.of("table", "\"odd name\"", "key", Map.of("id", 1), "columns", List.of("v")))
                    .ok();

            var rows = broker.read("tidemark.public.odd_name", 2).stream()
                    .map(record -> TestJson.parse(record.value()))
                    .toList();
            assertThat(rows).extracting(row -> row.get("op").asText()).containsExactly("r", "u");
            assertThat(rows.toString()).doesNotContain("hidden");
            assertThat(rows.get(1).at("/source/actor").asText()).isEqualTo("ann");
            assertThat(rows.get(1).at("/source/lsn").asLong())
                    .isGreaterThan(rows.get(0).at("/source/lsn").asLong());
            assertThat(broker.read("tidemark.events", 2))
                    .extracting(
                            record -> TestJson.parse(record.value()).get("op").asText())
                    .containsExactly("ddl", "erase");
        }
    }

    @Test
    void anEntryThatIsTooLargeStopsDeliveryUntilTheLimitIsRaised() throws Exception {
        var table = db.createTable("id int primary key, v text");
        api.track(table);
        String topic = "tidemark." + table;
        broker.createTopic(topic, Map.of("max.message.bytes", "3000000"));
        try (var subscribed = Subscribed.to(api, PLAIN, table, "now", broker.address())) {
            db.execute("insert into " + table + " values (1, ''), (2, repeat('x', 1500000)), (3, '')");
            assertThat(subscribed.awaitState("failed").at("/lastError/code").asText())
                    .isEqualTo("too_large");

            api.put(
                            subscribed.path(),
                            json(
                                    "{'tables': ['%s'], 'kafka': {'bootstrapServers': '%s', 'properties': {'max.request.size': 2000000}}}",
                                    table, broker.address()))
                    .ok();
            subscribed.post("resume").ok();
            var records = broker.readUntil(
                    topic, read -> read.stream().anyMatch(record -> record.key().contains("3")));
            assertThat(records.stream().map(ConsumerRecord::key).distinct())
                    .containsExactly("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");
        }
    }

    @Test
    void aPasswordWorksAndIsShownNowhere() {
        var table = db.createTable("id int primary key");
        api.track(table);
        String definition =
                "{'tables': ['%s'], 'kafka': {'bootstrapServers': '%s', 'properties': {'security.protocol': 'SASL_PLAINTEXT', 'sasl.jaas.config': '%s'}}}";
        String login =
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\\\"feed\\\" password=\\\"%s\\\";";
        String wrong = api.put(
                        "/v1/subscriptions/wrong",
                        json(definition, table, broker.saslAddress(), login.formatted("wrong-horse")))
                .assertProblem(400, "invalid_request")
                .detail();
        assertThat(wrong).contains("Authentication failed");

        try (var subscribed =
                Subscribed.to(api, definition, table, broker.saslAddress(), login.formatted(KafkaBroker.PASSWORD))) {
            var shown = (ObjectNode) subscribed.status().get("definition");
            api.put(subscribed.path(), shown.put("maxLag", "P1D")).ok();
            db.insert(table, 1);
            assertThat(broker.read("tidemark." + table, 1)).hasSize(1);
            assertThat(wrong
                            + subscribed.created()
                            + shown
                            + service.output()
                            + db.strings("select details from tidemark.admin_event"))
                    .contains("SASL_PLAINTEXT")
                    .doesNotContain("horse");
        }
    }

    @Test
    void badSettingsAndAServerThatIsNoBrokerAreRefused() throws IOException {
        String definition = "{'kafka': {'bootstrapServers': '%s', 'properties': {%s}}}";
        Map.of(
                        "'acks': 0", "acks is not a setting that may be given",
                        "'interceptor.classes': 'x'", "interceptor.classes is not a setting",
                        "'sasl.jaas.config': 'other.LoginModule required;'", "not a login by name and password",
                        "'compression.type': 'rar'", "compression.type",
                        "'batch.size': -1", "batch.size is out of range")
                .forEach((property, cause) -> assertThat(
                                api.put("/v1/subscriptions/bad", json(definition, broker.address(), json(property)))
                                        .assertProblem(400, "invalid_request")
                                        .detail())
                        .contains(cause));
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            assertThat(api.put("/v1/subscriptions/bad", json(definition, "127.0.0.1:" + silent.getLocalPort(), ""))
                            .detail())
                    .contains("No Kafka broker answered");
        }
        api.get("/v1/subscriptions/bad").assertProblem(404, "not_found");
    }

    private static JsonNode asRecorded(ConsumerRecord<String, String> record) {
        ObjectNode line = TestJson.MAPPER.createObjectNode().put("topic", record.topic());
        line.set("key", TestJson.parse(String.valueOf(record.key())));
        line.set("value", TestJson.parse(String.valueOf(record.value())));
        ObjectNode headers = line.putObject("headers");
        record.headers().forEach(header -> {
            if (header.key().startsWith("__debezium")) {
                headers.set(header.key(), TestJson.parse(KafkaBroker.header(record, header.key())));
            }
        });
        return line;
    }

    /** Without the differences that the manual lists: the server's own places and times, and a document's spaces. */
    private static String comparable(JsonNode recorded) {
        JsonNode line = recorded.deepCopy();
        line.findValues("source")
                .forEach(source -> ((ObjectNode) source).retain("connector", "name", "schema", "table", "snapshot"));
        line.findParents("ts_ms")
                .forEach(envelope ->
                        ((ObjectNode) envelope).put("ts_ms", 0).put("ts_us", 0).put("ts_ns", 0));
        line.findParents("document")
                .forEach(row -> ((ObjectNode) row)
                        .put("document", row.get("document").asText().replace(" ", "")));
        for (JsonNode schema : line.findParents("type")) {
            simplify(schema);
        }
        return sorted(line).toString();
    }

    /** The log does not know a column's nullability or precision, and the source has other members. */
    private static void simplify(JsonNode schema) {
        ((ObjectNode) schema).remove(List.of("optional", "doc"));
        if (schema.get("parameters") instanceof ObjectNode parameters) {
            parameters.remove("connect.decimal.precision");
        }
        if (schema.path("field").asText().equals("source")) {
            ((ObjectNode) schema).retain("field", "name", "type");
        }
        schema.path("fields").forEach(KafkaIT::simplify);
    }

    private static Object sorted(JsonNode json) {
        if (json.isObject()) {
            return json.propertyStream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, member -> sorted(member.getValue()), (one, other) -> one, TreeMap::new));
        }
        return json.isArray()
                ? json.valueStream().map(KafkaIT::sorted).toList()
                : json.isNumber() ? json.decimalValue().stripTrailingZeros() : json.toString();
    }
}
