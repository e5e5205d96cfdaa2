package dev.tidemark.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the service and the store at each step of archiving to S3. After each, history is byte for byte what it was, and
 * the bucket has exactly the listed files. It is run by .ci/suites/31-archive-faults, which installs SeaweedFS.
 */
@EnabledIfSystemProperty(named = "seaweed", matches = ".+")
class ArchiveFaultsIT {
    private static final String BEFORE_LISTING = "select from tidemark.cleanup_lock";
    private static final String BEFORE_COMMIT =
            "update tidemark.generation set value = value + 1 where owner = 'catalog'";

    @TempDir
    Path scratch;

    private final TestDatabase db = TestCluster.shared().createDatabase();
    private final List<ServiceProcess> services = new ArrayList<>();
    private Seaweed store;
    private ServiceProcess service;
    private ArchivedTables tables;
    private TableName table;
    private String until;
    private String history;
    private JsonNode digest;

    @AfterEach
    void stop() {
        services.forEach(ServiceProcess::kill);
        store.close();
        db.close();
    }

    @Test
    void losesAndDoublesNothing() throws Exception {
        store = new Seaweed(System.getProperty("seaweed"), scratch);
        store.start();
        assertRefused("TIDEMARK_ARCHIVE_URL", "s3://mistyped/prefix", "NoSuchBucket");
        assertRefused("TIDEMARK_ARCHIVE_S3_SECRET_KEY", "not-" + Seaweed.SECRET, "403");
        startService();
        table = tables.create("id serial primary key, v text");
        tables.api().track(table, Map.of("archiveAfter", "PT0S"));

        killAt(BEFORE_LISTING + " for update", BEFORE_LISTING, this::write, () -> tables.run());
        killAt(
                "select from tidemark.generation where owner = 'catalog' for update",
                BEFORE_COMMIT,
                this::write,
                () -> tables.run());
        killAt(
                "select from tidemark.generation where owner = 'catalog' for update",
                BEFORE_COMMIT,
                () -> {},
                this::erase);
        killTheStoreDuringAnUpload();

        erase();
        assertThat(tables.export("table", table, "key", "{\"id\": 1}")).contains("\"v\":null");
        assertBucketHasTheListedFiles();
        tables.assertIntact(digest);
        store.delete(tables.listedFiles(table).get(0));
        assertThat(tables.verify(digest).get("problem").asText()).contains("is missing");
        tables.api().delete("/v1/tables/" + table, "purge", true).assertStatus(204);
        assertThat(store.files()).isEmpty();
    }

    /** Holds a lock, so that the work stops at a statement with a file uploaded, and kills the service there. */
    private void killAt(String lock, String statement, Runnable preparation, Runnable work) {
        digest = tables.digest();
        try (var holder = db.begin()) {
            holder.execute(lock);
            preparation.run();
            var unused = CompletableFuture.runAsync(work);
            tables.awaitBlocked(statement);
            assertThat(store.files().size())
                    .isGreaterThan(tables.listedFiles(table).size());
            service.kill();
        }
        startService();
        assertWhole();
    }

    /** The service is started again while the store is still down, beside a second replica. */
    private void killTheStoreDuringAnUpload() throws Exception {
        tables.api().track(table, Map.of("archiveAfter", "never"));
        write();
        CompletableFuture<JsonNode> run;
        try (var holder = db.begin()) {
            holder.execute("lock table tidemark.archive_litter in share mode");
            tables.api().track(table, Map.of("archiveAfter", "PT0S"));
            run = CompletableFuture.supplyAsync(tables::run);
            tables.awaitBlocked("insert into tidemark.archive_litter");
            store.freeze();
        }
        tables.digest();
        assertThat(tables.api()
                        .get("/v1/changes", "table", table, "order", "desc")
                        .items())
                .hasSize(1000);
        store.kill();
        assertThat(run.join().get("archiveProblem").asText()).contains("cannot be reached");

        var first = tables;
        startService();
        tables.api().get("/v1/changes", "table", table).assertProblem(503, "unavailable");
        store.start();
        var other = CompletableFuture.supplyAsync(first::run);
        assertWhole();
        other.join();
    }

    private void write() {
        tables.write(table, "insert into % (v) select md5(g::text) from generate_series(1, 5000) g");
        tables.write(table, "update % set v = v || '.' where id < 100");
        until = new Feed(tables.api(), "table", table).token();
        history = tables.export("table", table, "until", until);
    }

    private void erase() {
        tables.api()
                .post(
                        "/v1/erasures",
                        Map.of("table", table.toString(), "key", Map.of("id", 1), "columns", List.of("v")))
                .ok();
    }

    private void assertWhole() {
        await().atMost(Duration.ofMinutes(2)).until(() -> !tables.run().has("archiveProblem"));
        assertThat(tables.rowChangesInDatabase(table)).isZero();
        assertThat(tables.export("table", table, "until", until).equals(history))
                .as("history is as it was")
                .isTrue();
        assertBucketHasTheListedFiles();
        tables.assertIntact(digest);
    }

    private void assertBucketHasTheListedFiles() {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(store.files()).containsExactlyInAnyOrderElementsOf(tables.listedFiles(table)));
    }

    private void assertRefused(String variable, String value, String cause) {
        var settings = store.settings();
        settings.put(variable, value);
        try (var refused = ServiceProcess.launch(db, settings)) {
            assertThat(refused.awaitExit()).isOne();
            assertThat(refused.output()).contains(cause).doesNotContain(Seaweed.SECRET, "\tat ");
        }
    }

    private void startService() {
        service = ServiceProcess.start(db, store.settings());
        services.add(service);
        tables = new ArchivedTables(db, service.api());
    }
}
