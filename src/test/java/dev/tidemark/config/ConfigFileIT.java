package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A set-up that calls have made on one database is carried to an empty one, where the service has no event triggers. */
class ConfigFileIT {
    private static final String MIGRATION = """
            create table orders (id int primary key, owner text, card text);
            create table crm.people (id int primary key, birthday date, api_key text); create table crm.scratch (id int)""";

    @TempDir
    Path folder;

    /** The webhook's address, which outlasts the first service. */
    HttpServer receiver;

    @BeforeEach
    void startReceiver() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.start();
    }

    @AfterEach
    void stopReceiver() {
        receiver.stop(0);
    }

    @Test
    void whatIsReadFromOneDatabaseAppliesToAnotherAtStartUp() throws IOException {
        Path file = folder.resolve("tidemark.yaml");
        JsonNode original = readFromAnotherDatabase(file);
        var root = TestCluster.shared().createDatabase();
        String role = root.createRole();
        root.execute(
                "grant create on database " + root.name() + " to " + role + "; grant all on schema public to " + role);
        var db = root.as(role);
        var environment = Map.of("TIDEMARK_CONFIG_FILE", file.toString());

        try (var one = ServiceProcess.launch(db, environment);
                var other = ServiceProcess.launch(db, environment)) {
            var api = one.awaitListening().api();
            assertThat(other.awaitListening().api().get("/v1/config").ok()).isEqualTo(original);
            assertThat(one.output()).contains("waits at /tables/public.orders");

            db.execute("create schema crm;" + MIGRATION + "; insert into orders values (1, 'ann', 'hush')");

            await().until(() -> api.get("/v1/collections/shop").status() == 200
                    && api.get("/v1/tables/crm.people").status() == 200);
            assertThat(api.get("/v1/changes", "op", "insert").items())
                    .extracting(entry -> entry.get("after").toString())
                    .containsExactly("{\"id\":1,\"owner\":\"ann\"}");
            api.get("/v1/tables/crm.scratch").assertStatus(404);
            assertThat(api.get("/v1/config").ok()).isEqualTo(original);
        }

        // The file's rule no longer fits.
        db.execute("alter table orders alter owner type json using to_json(owner)");
        try (var restarted = ServiceProcess.start(db, environment)) {
            assertThat(restarted.output()).contains("At /collections/shop/tables/0", "It was applied before");
        }

        Files.writeString(file, "retention: P1D\ntables: {orders: {hold: perhaps}}");
        var refused = ServiceProcess.launch(db, environment);
        assertThat(refused.awaitExit()).isEqualTo(1);
        assertThat(refused.output()).contains("At /tables/orders/hold");
        assertThat(db.string("select retention from tidemark.settings")).isEqualTo("P90D");
    }

    private JsonNode readFromAnotherDatabase(Path file) throws IOException {
        var db = TestCluster.shared().createDatabase();
        db.execute("create schema crm;" + MIGRATION);
        try (var service = ServiceProcess.start(db)) {
            var api = service.api();
            for (String overlay : List.of("production", "trial")) {
                var sample = Files.readString(Path.of("k8s/overlays", overlay, "tidemark.yaml"));
                api.put("/v1/config", sample, "dryRun", true).ok();
            }
            api.put("/v1/retention", Map.of("retention", "P90D")).ok();
            api.put("/v1/schemas/crm", Map.of("excludeColumns", List.of("birthday")))
                    .ok();
            api.put("/v1/tables/crm.people", Map.of("keepColumns", List.of("api_key"), "hold", true))
                    .ok();
            api.delete("/v1/tables/crm.scratch").assertStatus(204);
            var start = api.track(TableName.parse("orders"), Map.of("excludeColumns", List.of("card")))
                    .readerFromNow()
                    .token();
            api.put("/v1/collections/shop", """
                    {"tables": [{"table": "orders", "where": {"owner": {"claim": "sub"}}, "write": ["update"]}]}""").ok();
            var hook = Map.of(
                    "tables",
                    List.of("orders"),
                    "start",
                    start,
                    "webhook",
                    Map.of("url", "http://127.0.0.1:" + receiver.getAddress().getPort()));
            api.put("/v1/subscriptions/hook", hook).ok();

            String yaml = api.withHeader("Accept", "application/yaml")
                    .get("/v1/config")
                    .assertStatus(200)
                    .body();
            assertThat(yaml).doesNotContain("whsec_", start);
            assertThat(api.put("/v1/config", yaml).ok().get("changes")).isEmpty();
            Files.writeString(file, yaml);
            return api.get("/v1/config").ok();
        }
    }
}
