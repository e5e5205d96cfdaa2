package dev.tidemark.retention;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.feed.Feed;
import dev.tidemark.feed.OneTable;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RetentionTest extends OneTable {
    @Inject
    Cleanup cleanup;

    @Test // G4
    void aReadThatReachesIntoPurgedHistoryIsRefused() {
        write("alter table % add x int");
        write("insert into % values (1), (2)");
        var purged = feed.changes("since", start, "op", "insert");
        String time = purged.get(1).get("committedAt").asText();

        assertThat(purgeAll().get("entries").asInt()).isEqualTo(3);
        db.insert(table, 3);

        for (String path : List.of("/v1/changes", "/v1/net-changes")) {
            feed.get(path, "since", start).assertProblem(410, "token_expired");
            feed.get(path, "since", purged.get(0).get("token").asText()).assertProblem(410, "token_expired");
            feed.get(path, "from", time).assertProblem(410, "history_incomplete");
            feed.get(path, "to", time).assertProblem(410, "history_incomplete");
            assertThat(Feed.summaries(
                            feed.get(path, "since", purged.get(1).get("token").asText())
                                    .items()))
                    .containsExactly("insert 3");
            assertThat(Feed.summaries(feed.get(path, "from", Instant.parse(time).plusNanos(1000))
                            .items()))
                    .containsExactly("insert 3");
            assertThat(Feed.summaries(feed.get(path).items())).containsExactly("insert 3");
            assertThat(feed.page(path).get("completeFrom").asText()).isEqualTo(time);
        }
        feed.get("/v1/token", "at", "2001-01-01").assertProblem(410, "history_incomplete");
        assertThat(feed.changes("since", feed.page("/v1/token").get("minToken").asText()))
                .hasSize(1);
        assertThat(api.get("/v1/tokens/" + start).ok().get("valid").asBoolean(true))
                .isFalse();
        assertThat(feed.get("/v1/ddl", "since", start).items()).hasSize(1);
    }

    @Test // G4
    void aCleanupBetweenPagesGivesAnErrorAndNoHole() {
        write("insert into % values (1), (2), (3)");
        String forwards = feed.page("/v1/changes", "limit", 2).get("next").asText();
        String backwards = feed.page("/v1/changes", "limit", 1, "order", "desc")
                .get("next")
                .asText();
        String net = feed.page("/v1/net-changes", "limit", 1).get("next").asText();

        purgeAll();

        feed.get("/v1/changes", "since", forwards).assertProblem(410, "token_expired");
        feed.get("/v1/changes", "cursor", backwards, "order", "desc").assertProblem(410, "token_expired");
        feed.get("/v1/net-changes", "cursor", net).assertProblem(410, "token_expired");
    }

    @Test // G4
    void aReaderThatRacesACleanupGetsEverythingOrAnError() {
        write("insert into % select generate_series(1, 12000)");
        var purging = CompletableFuture.runAsync(this::purgeAll);

        TestResponse answer = feed.get("/v1/changes", "since", start, "limit", 50_000);
        while (answer.status() == 200) {
            assertThat(answer.items().size()).isEqualTo(12_000);
            assertThat(purging).isNotCompletedExceptionally();
            answer = feed.get("/v1/changes", "since", start, "limit", 50_000);
        }

        answer.assertProblem(410, "token_expired");
        purging.join();
        assertThat(storedEntries()).isZero();
    }

    @Test
    void aQuietTablesTokenOutlivesTheCommitThatItNames() {
        var quiet = db.createTable("id int primary key");
        api.track(quiet);
        var reader = new Feed(api, "table", quiet);
        db.insert(table, 1);
        var token = reader.page("/v1/token");
        db.insert(table, 2);

        purgeAll();
        db.insert(quiet, 1);

        assertThat(db.number(
                        "select count(*) from tidemark.commit where version = ?",
                        token.get("version").asLong()))
                .isZero();
        assertThat(Feed.summaries(reader.changes("since", token.get("token").asText())))
                .containsExactly("insert 1");
        assertThat(Feed.summaries(reader.changes())).containsExactly("reset", "insert 1");
    }

    @Test // G4: filters skip by tallies, which a purge removes or cuts into.
    void aFilterFindsAllThatAPurgeLeft() {
        write("insert into % select generate_series(1, 1000); delete from % where id = 1");
        api.get("/v1/activity").ok();
        write("delete from % where id = 2");
        purgeAll();
        write("update % set n = 1 where id < 500; delete from % where id = 3");
        write("delete from % where id = 4; update % set n = 2");
        api.get("/v1/activity").ok();
        write("delete from % where id = 5");

        assertThat(Feed.summaries(feed.changes("op", "delete", "limit", 1)))
                .containsExactly("delete 3", "delete 4", "delete 5");
        assertThat(Feed.summaries(feed.changes("op", "delete", "order", "desc")))
                .containsExactly("delete 5", "delete 4", "delete 3");
        feed.get("/v1/changes", "since", start, "op", "delete").assertProblem(410, "token_expired");
    }

    @Test
    void keepsWhatIsYoungerThanTheRetention() {
        db.insert(table, 1);
        api.track(table, "{\"retention\": \"PT1H\"}");

        api.post("/v1/retention/run", null).ok();

        assertThat(Feed.summaries(feed.changes("since", start))).containsExactly("insert 1");
    }

    @Test
    void cleansUpByItselfUnlessSwitchedOff() {
        db.insert(table, 1);
        try {
            assertThat(api.put("/v1/retention", "{\"autoCleanup\": false}").ok())
                    .isEqualTo(TestJson.parse("{\"retention\": \"P60D\", \"autoCleanup\": false}"));
            api.track(table, "{\"retention\": \"PT0S\"}");
            cleanup.runIfDue();
            SafeguardsTest.letPass(db, table, "25 hours");
            cleanup.runIfDue();
            assertThat(storedEntries()).isEqualTo(2);
        } finally {
            api.put("/v1/retention", "{\"retention\": \" p60d \", \"autoCleanup\": true}")
                    .ok();
        }

        cleanup.runIfDue();

        assertThat(storedEntries()).isZero();
    }

    @Test
    void untrackingWithPurgeRemovesTheHistoryAtOnce() {
        db.insert(table, 1);

        api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);

        assertThat(storedEntries()).isZero();
        feed.get("/v1/changes", "since", start).assertProblem(410, "token_expired");
    }

    @Test
    void refusesAPolicyThatIsNoDuration() {
        for (String body :
                List.of("{}", "{\"retention\": \"60 days\"}", "{\"retention\": \"-P1D\"}", "{\"keep\": 1}")) {
            api.put("/v1/retention", body).assertProblem(400, "invalid_request");
        }
        assertThat(api.get("/v1/retention").ok().get("retention").asText()).isEqualTo("P60D");
    }

    /** Returns the table's line of the report. The schedule is off meanwhile, so that this run does all the work. */
    private JsonNode purgeAll() {
        api.put("/v1/retention", "{\"autoCleanup\": false}").ok();
        try {
            api.track(table, "{\"retention\": \"PT0S\"}");
            return api.post("/v1/retention/run", null)
                    .ok()
                    .get("tables")
                    .valueStream()
                    .filter(line -> line.get("table").asText().equals(table.toString()))
                    .findFirst()
                    .orElse(TestJson.parse("{}"));
        } finally {
            api.track(table, "{\"retention\": \"forever\"}");
            api.put("/v1/retention", "{\"autoCleanup\": true}").ok();
        }
    }

    private long storedEntries() {
        return db.number("""
                select count(*) from tidemark.log l join tidemark.shape s on s.id = l.shape_id
                 where s.body ->> 'name' = ? and op <> 'S'""", table.name());
    }
}
