package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.LoopbackProxy;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import io.smallrye.jwt.build.Jwt;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two replicas that start together on an empty database, one through PgBouncer and with a standby that is not there. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReplicasIT {
    private static final String ODD_SECRET = "a$$secret\\with,odd${characters:in}$it";

    private static TestDatabase db;
    private static TestDatabase pooledDb;
    private static LoopbackProxy pooler;
    private static ServiceProcess direct;
    private static ServiceProcess pooled;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException, InterruptedException {
        assumeTrue(LoopbackProxy.isInstalled("pgbouncer") && LoopbackProxy.isInstalled("nginx"));
        db = TestCluster.shared().createDatabase();
        pooler = LoopbackProxy.pgBouncer(directory, db.port());
        pooledDb = new TestDatabase(pooler.port(), db.name(), "postgres");
        pooled = ServiceProcess.launch(pooledDb, Map.of("TIDEMARK_READ_DATABASE_URL", db.url() + "_absent"));
        direct = ServiceProcess.start(
                db,
                Map.of(
                        "TIDEMARK_JWT_SECRET",
                        ODD_SECRET,
                        "TIDEMARK_LIMITS_KEY_OPEN_REQUESTS",
                        "2",
                        "TIDEMARK_LIMITS_QUERY_SECONDS",
                        "3"));
        pooled.awaitListening();
    }

    @AfterAll
    static void stop() throws Exception {
        for (var running : new AutoCloseable[] {direct, pooled, pooler}) {
            if (running != null) {
                running.close();
            }
        }
    }

    @Test // G3
    void aTokenFromOneWorksOnTheOther() {
        var table = trackedTable();
        var reader = pooled.api().readerFromNow("table", table);

        // Past the driver's threshold for preparing a statement on the server.
        for (int id = 1; id <= 12; id++) {
            var since = reader.token();
            db.insert(table, id);
            assertThat(reader.pollKeys()).containsExactly(id);
            assertThat(direct.api()
                            .get("/v1/changes", "table", table, "since", since)
                            .items())
                    .hasSize(1);
        }
        assertThat(pooled.output() + direct.output()).doesNotContain("ERROR");
    }

    @Test // G1
    void bothMeetALargeBacklogAndLogItOnce() {
        var table = trackedTable();
        var readers = Stream.of(direct, pooled)
                .map(replica -> replica.api().readerFromNow("table", table))
                .toList();
        try (var pause = db.begin()) {
            pause.execute("lock table tidemark.round_lock in exclusive mode");
            for (int first = 1; first < 40_000; first += 5_000) {
                db.execute(
                        "insert into %s select generate_series(%d, %d)".formatted(table.sql(), first, first + 4_999));
            }
        }
        var polls = readers.stream()
                .map(reader -> CompletableFuture.supplyAsync(reader::pollKeys))
                .toList();

        var expected = IntStream.rangeClosed(1, 40_000).boxed().toList();
        assertThat(polls).allMatch(poll -> poll.join().equals(expected));
        assertThat(pooled.output() + direct.output()).doesNotContain("Sealing failed");
    }

    @Test // G7
    void aRuleChangedOnOneHoldsAtOnceOnTheOther() {
        var table = trackedTable();
        db.insert(table, 1);
        db.insert(table, 2);
        var client = new SyncClient(pooled.api().asUser("ann"), "collection", "narrowed");
        for (int id = 1; id <= 2; id++) {
            var rule = Map.of("table", table.toString(), "where", Map.of("id", Map.of("equals", id)));
            direct.api()
                    .put("/v1/collections/narrowed", Map.of("tables", List.of(rule)))
                    .ok();
            client.sync();
            assertThat(client.ids(table)).containsExactly(id);
        }
    }

    @Test // G8
    void aPushThatRacesOnBothAppliesOnce() {
        var table = pooled.api()
                .track(db.createTable("id serial primary key, n int"))
                .table();
        var rule = Map.of("table", table.toString(), "where", "all", "write", List.of("insert"));
        direct.api()
                .put("/v1/collections/raced", Map.of("tables", List.of(rule)))
                .ok();
        var transactions = IntStream.range(0, 200)
                .mapToObj(n -> Map.of(
                        "id",
                        "t" + n,
                        "mutations",
                        List.of(Map.of("table", table.toString(), "op", "insert", "values", Map.of("n", n)))))
                .toList();
        var push = Map.of("collection", "raced", "clientId", "phone", "transactions", transactions);
        // A replica's first push is slow, and the other would reach its time limit at the gate meanwhile.
        for (var replica : List.of(pooled, direct)) {
            var empty = Map.of("id", "on " + replica.port(), "mutations", List.of());
            replica.api()
                    .post(
                            "/v1/push",
                            Map.of("collection", "raced", "clientId", "first", "transactions", List.of(empty)))
                    .ok();
        }

        try (var gate = db.begin()) {
            gate.execute("lock table " + table + " in share mode");
            var answers = Stream.of(pooled, direct)
                    .map(replica -> CompletableFuture.supplyAsync(
                            () -> replica.api().post("/v1/push", push).ok().required("results"),
                            task -> new Thread(task).start()))
                    .toList();
            await().until(() ->
                    db.number("select count(*) from pg_locks where not granted and relation = ?::regclass", table.sql())
                            == 2);
            gate.commit();

            assertThat(answers.get(0).join()).isEqualTo(answers.get(1).join());
            assertThat(answers.get(0).join())
                    .extracting(result -> result.at("/rows/0/key/id").asText())
                    .hasSize(200)
                    .isEqualTo(db.strings("select id from " + table + " order by n"));
        }
    }

    @Test
    void stalledExportsHoldUpNeitherSealingNorAnotherCallersSync() throws IOException {
        var heavy = db.createTable("id int primary key, document text");
        pooled.api().track(heavy);
        db.execute("insert into " + heavy + " select generate_series(1, 400), repeat('x', 100000)");
        var exporter = pooled.api().withNewKey(Map.of("role", "auditor")).withHeader("Accept", "application/x-ndjson");
        var stalled = new ArrayList<Socket>();
        try {
            for (int i = 0; i < 4; i++) {
                stalled.add(exporter.openStalled("/v1/changes", "table", heavy));
            }
            exporter.get("/v1/changes", "table", heavy).assertProblem(429, "rate_limited");

            var table = trackedTable();
            var client = new SyncClient(pooled.api(), "table", table);
            client.sync();
            db.insert(table, 1);
            assertThat(SyncClient.summary(client.sync())).containsExactly("upsert 1");
        } finally {
            for (var export : stalled) {
                export.close();
            }
        }
    }

    @Test
    void leavesNoSettingsOnThePoolersBackends() {
        assertThat(IntStream.range(0, 20).mapToObj(turn -> pooledDb.strings("""
                        select name from pg_settings
                         where source = 'session' and name !~ '^(transaction_|application_name|TimeZone|DateStyle|client_enc)'
                        -- A new text each time, which the driver does not prepare:\s""" + turn)))
                .allSatisfy(changed -> assertThat(changed).isEmpty());
    }

    @Test // G7
    void revokingAKeyOnOneEndsItsStreamOnTheOther() {
        var table = trackedTable();
        var key = pooled.api().post("/v1/keys", Map.of("role", "auditor")).ok();
        var auditor = direct.api().as(key.get("key").asText());

        try (var stream = auditor.open(BodyHandlers.ofLines(), "/v1/changes/stream", "table", table)
                .body()) {
            pooled.api().delete("/v1/keys/" + key.get("id").asText()).assertStatus(204);
            stream.forEach(line -> {});
        }

        auditor.get("/v1/token").assertProblem(401, "unauthenticated");
    }

    @Test
    void limitsOneCallersStreamsAndFreesThemWhenTheyClose() throws IOException {
        var auditor = direct.api().withNewKey(Map.of("role", "auditor"));
        var first = auditor.open(BodyHandlers.ofInputStream(), "/v1/changes/stream");
        var second = auditor.open(BodyHandlers.ofInputStream(), "/v1/changes/stream");

        assertThat(auditor.get("/v1/token").assertProblem(429, "rate_limited").header("Retry-After"))
                .isEqualTo("1");
        direct.api().get("/v1/token").assertStatus(200);

        first.body().close();
        await().until(() -> auditor.get("/v1/token").status() == 200);
        second.body().close();
    }

    @Test
    void takesASecretExactlyAsItWasSet() {
        direct.api()
                .as(Jwt.subject("u1").signWithSecret(ODD_SECRET))
                .get("/v1/me")
                .assertStatus(200);
    }

    @Test
    void cancelsAStatementAtTheTimeLimit() {
        // Not a user's table, whose reads give up on a lock before the time limit.
        try (var holder = db.begin()) {
            holder.execute("lock table tidemark.admin_event");

            direct.api().get("/v1/admin-events").assertProblem(503, "unavailable");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void readinessFollowsTheDatabase() {
        var probes = direct.api().anonymous();
        try (var maintenance = new TestDatabase(db.port(), "postgres", "postgres")) {
            db.close();
            maintenance.execute("alter database " + db.name() + " allow_connections false");
            try {
                maintenance.execute(
                        "select pg_terminate_backend(pid) from pg_stat_activity where datname = ?", db.name());

                await().until(() -> probes.get("/q/health/ready").status() == 503);
                probes.get("/q/health/live").assertStatus(200);
                direct.api().get("/v1/token").assertProblem(503, "unavailable");
            } finally {
                maintenance.execute("alter database " + db.name() + " allow_connections true");
            }
        }

        await().until(() -> probes.get("/q/health/ready").status() == 200
                && direct.api().get("/v1/token").status() == 200);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void streamsThroughNginxUntilShutdownEndsTheStreamCleanly(@TempDir Path directory) throws IOException {
        var table = db.createTable("id int primary key, note text");
        var since = direct.api().track(table).readerFromNow().token();
        try (var nginx = LoopbackProxy.nginx(directory, direct.port());
                var stream = new TestApi(URI.create("http://127.0.0.1:" + nginx.port()))
                        .open(BodyHandlers.ofLines(), "/v1/changes/stream", "table", table, "since", since)
                        .body()) {
            db.insert(table, 1, "written while listening");

            // A stream that is cut off, and not ended, fails this read.
            var stops = stream.filter(line -> line.contains("written while listening"))
                    .map(line -> {
                        direct.stop();
                        return line;
                    });
            assertThat(stops).hasSize(1);
        }
        assertThat(direct.output()).doesNotContain("Timed out waiting for graceful shutdown");
    }

    private static TableName trackedTable() {
        return pooled.api().track(db.createTable("id int primary key")).table();
    }
}
