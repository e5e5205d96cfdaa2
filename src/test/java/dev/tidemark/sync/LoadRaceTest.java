package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G2, G7: a read of live rows sees one transaction without another that the log then puts before it. */
@QuarkusTest
class LoadRaceTest extends WorkspaceFixture {
    private static final String SECOND_GRANT = "insert into $.teams values (2, 'ann', 1)";
    private static final String FIRST_GRANT_ENDS = "delete from $.teams where id = 1";

    private SyncClient ann;

    @BeforeEach
    void createProject() {
        app.define(rule("docs", """
                {"project": {"in": {"table": "$.teams", "column": "project", "where": {"team": {"claim": "sub"}}}}}"""));
        app.run("insert into $.teams values (1, 'ann', 1); insert into $.docs values (10, 1, 'old')");
        ann = app.client("ann");
    }

    @Test
    void sendsNoRowThatTheLogPutsAfterTheUserLeft() {
        var items = syncAcross(FIRST_GRANT_ENDS, "insert into $.docs values (9, 1, 'after she left')");

        assertThat(ann.ids(app.docs)).isEmpty();
        assertThat(items).asString().doesNotContain("after she left");
    }

    @Test
    void sendsNoRowOfAProjectThatATeamGotAfterTheUserLeftIt() {
        app.define(rule("docs", """
                {"project": {"in": {"table": "$.teams", "column": "project", "where": {"team": {"in":
                  {"table": "$.members", "column": "role", "where": {"member": {"claim": "sub"}}}}}}}}"""));
        app.run("insert into $.members values ('ann', 0, 'red')");

        var items = syncAcross("delete from $.members", "insert into $.teams values (2, 'red', 1)");

        assertThat(items).isEmpty();
    }

    @Test
    void loadsAProjectThatTheLogShowsTheUserNeverLeft() {
        syncAcross(SECOND_GRANT, FIRST_GRANT_ENDS);

        assertThat(ann.ids(app.docs)).containsExactly(10);
    }

    @Test
    void sendsTheRowsOfAJoinedProjectOnlyUpToWhenTheUserLeft() {
        app.run("insert into $.docs values (20, 2, 'joined')");
        ann.sync();
        app.run("insert into $.teams values (3, 'ann', 2)");

        var items = syncAcross("delete from $.teams where id = 3", "insert into $.docs values (21, 2, 'after')");

        assertThat(ann.ids(app.docs)).containsExactly(10);
        assertThat(summary(items)).doesNotContain("upsert 21", "delete 21");
    }

    @Test
    void sendsTheCurrentRowForAnErasedEntryOfAProjectThatTheUserNeverLeft() {
        editAndErase();

        syncAcross(SECOND_GRANT, FIRST_GRANT_ENDS);

        assertThat(ann.rows(app.docs)).isEqualTo(app.rows("table $.docs"));
    }

    @Test
    void sendsNoCurrentRowThatTheLogPutsAfterTheUserLeft() {
        app.run("insert into $.docs values (9, 1, 'fills the next page')");
        editAndErase();

        var items = syncAcross(
                FIRST_GRANT_ENDS,
                "delete from $.docs where id = 9; update $.docs set title = 'after she left'",
                "limit",
                1);

        assertThat(ann.ids(app.docs)).isEmpty();
        assertThat(items).asString().doesNotContain("after she left");
    }

    @Test
    void aLoadGivesWayToAMigrationOfBothItsTables() {
        CompletableFuture<List<JsonNode>> items;
        try (var migration = db.begin()) {
            migration.execute(app.qualify("alter table $.teams add note text"));
            items = CompletableFuture.supplyAsync(ann::sync, task -> new Thread(task).start());
            await().pollInterval(Duration.ofMillis(5)).until(() -> db.number(app.qualify("""
                            select count(*) from pg_locks held join pg_locks wanted using (pid)
                             where held.relation = '$.docs'::regclass
                               and wanted.relation = '$.teams'::regclass and not wanted.granted""")) > 0);
            migration.execute(app.qualify("alter table $.docs add note text"));
            migration.commit();
        }

        assertThat(summary(items.join())).contains("upsert 10");
    }

    private void editAndErase() {
        ann.sync();
        app.run("update $.docs set title = 'edited' where id = 10");
        api.post(
                        "/v1/erasures",
                        Map.of("table", app.docs.toString(), "key", Map.of("id", 10), "columns", List.of("title")))
                .ok();
    }

    /** The documents are read between the two commits. One round seals both, in the order in which they wrote. */
    private List<JsonNode> syncAcross(String writesFirst, String commitsFirst, Object... params) {
        CompletableFuture<List<JsonNode>> items;
        try (var slow = db.begin();
                var quick = db.begin();
                var sealing = db.begin()) {
            slow.execute(app.qualify(writesFirst));
            quick.execute(app.qualify("lock table $.docs; " + commitsFirst));
            items = CompletableFuture.supplyAsync(() -> ann.sync(params), task -> new Thread(task).start());
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> db.number(
                                    "select count(*) from pg_locks where not granted and relation = ?::regclass",
                                    app.docs.sql())
                            > 0);
            sealing.execute("lock table tidemark.round_lock in exclusive mode");
            quick.commit();
            // This queues behind the read, and so returns once that is over.
            app.run("lock table $.docs");
            slow.commit();
        }
        var received = items.join();
        ann.sync();
        return received;
    }
}
