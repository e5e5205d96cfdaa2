package dev.tidemark.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.feed.OneTable;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Dry runs, the day of grace and holds. */
@QuarkusTest
class SafeguardsTest extends OneTable {
    private static final Map<String, String> NOTHING = Map.of("retention", "PT0S");

    @Inject
    Cleanup cleanup;

    @Test
    void aMistypedRetentionCanBePutRightWithinADay() {
        api.track(table, Map.of("retention", "P6M"));
        db.insert(table, 1);

        var mistyped = api.put(path(), Map.of("retention", "PT0.001S")).ok();
        cleanup.runIfDue();
        letPass(db, table, "23 hours");
        api.track(table, NOTHING);
        cleanup.runIfDue();

        assertThat(mistyped.at("/grace/retention").asText()).isEqualTo("P6M");
        assertThat(Instant.parse(mistyped.at("/grace/until").asText()))
                .isAfter(Instant.now().plus(Duration.ofHours(23)));
        assertThat(api.put(path(), Map.of("retention", "P6M")).ok().hasNonNull("grace"))
                .isFalse();
        cleanup.runIfDue();
        letPass(db, table, "25 hours");
        cleanup.runIfDue();
        assertThat(Feed.summaries(feed.changes("since", start))).containsExactly("insert 1");
    }

    @Test
    void aSchemasShorterRetentionAppliesAfterADay() {
        var member = memberOfANewSchema(Map.of("retention", "forever"));

        api.put("/v1/schemas/" + member.schema(), NOTHING).ok();
        cleanup.runIfDue();
        assertThat(insertsOf(member)).hasSize(1);

        letPass(db, member, "25 hours");
        cleanup.runIfDue();
        assertThat(insertsOf(member)).isEmpty();
    }

    @Test
    void clearingARetentionGivesTheSameGrace() {
        var member = memberOfANewSchema(NOTHING);
        api.track(member, Map.of("retention", "P7Y"));
        db.insert(member, 2);

        api.track(member, "{\"retention\": null}");
        cleanup.runIfDue();

        assertThat(Feed.summaries(insertsOf(member))).contains("insert 2");
    }

    @Test
    void aDryRunCountsWhatTheRunThenTakesAndChangesNothing() {
        write("insert into % values (1), (2)");
        write("alter table % add x int");
        write("delete from % where id = 1");
        String last = feed.changes("op", "delete").get(0).get("committedAt").asText();

        var ofPut = api.put(path(), NOTHING, "dryRun", true);
        assertThat(ofPut.ok().get("dryRun").asBoolean()).isTrue();
        assertThat(ofPut.ok().get("tables")).hasSize(1);
        assertThat(line(ofPut, "tables", table).get("through").asText()).isEqualTo(last);
        assertThat(api.get(path()).ok().get("effectiveRetention").asText()).isEqualTo("P60D");
        assertThat(api.put(path(), Map.of("retention", "PT1H"), "dryRun", true)
                        .ok()
                        .get("tables"))
                .isEmpty();
        var ofDatabase = api.put("/v1/retention", NOTHING, "dryRun", true);
        assertThat(api.get("/v1/retention").ok().get("retention").asText()).isEqualTo("P60D");

        api.track(table, NOTHING);
        var ofRun = api.post("/v1/retention/run", null, "dryRun", true);
        assertThat(feed.changes("since", start)).hasSize(4);
        var run = api.post("/v1/retention/run", null);

        assertThat(List.of(ofPut, ofDatabase, ofRun, run))
                .extracting(
                        report -> line(report, "tables", table).path("entries").asInt())
                .containsExactly(4, 4, 4, 4);
        assertThat(line(api.post("/v1/retention/run", null, "dryRun", true), "tables", table))
                .isEmpty();
    }

    @Test
    void aDryRunThatIsAskedForInTheBodyPurgesNothing() {
        api.track(table, NOTHING);
        db.insert(table, 1);

        api.post("/v1/retention/run", Map.of("dryRun", true)).assertProblem(400, "invalid_request");

        assertThat(insertsOf(table)).hasSize(1);
    }

    @Test
    void theDescriptionGivesTheAnswerOfEachDryRun() {
        var paths = api.get("/q/openapi", "format", "json").ok().get("paths");

        Map.of(
                        "/v1/retention",
                        "/v1/retention",
                        "/v1/tables/{table}",
                        path(),
                        "/v1/schemas/{schema}",
                        "/v1/schemas/" + table.schema())
                .forEach((operation, path) -> {
                    String type = api.put(path, NOTHING, "dryRun", true)
                            .header("Content-Type")
                            .replace(";charset=UTF-8", "");
                    assertThat(paths.get(operation)
                                    .at("/put/responses/200/content")
                                    .path(type)
                                    .at("/schema/$ref")
                                    .asText())
                            .as(type)
                            .endsWith("/CleanupReport");
                });
    }

    @Test
    void aDryRunOfASchemaSparesTablesWithTheirOwnRetentionAndTracksNothing() {
        var member = memberOfANewSchema(Map.of());
        var kept = db.createTable(member.schema(), "id int primary key");
        api.track(kept, Map.of("retention", "forever"));
        var untracked = db.createTable(db.createSchema(), "id int primary key");

        assertThat(api.put("/v1/schemas/" + member.schema(), NOTHING, "dryRun", true)
                        .ok()
                        .get("tables")
                        .findValuesAsText("table"))
                .containsExactly(member.toString());
        for (String path : List.of("/v1/tables/" + untracked, "/v1/schemas/" + untracked.schema())) {
            assertThat(api.put(path, NOTHING, "dryRun", true)
                            .ok()
                            .get("entries")
                            .asInt(-1))
                    .isZero();
            api.put(path, Map.of("excludeColumns", List.of("absent")), "dryRun", true)
                    .assertProblem(400, "invalid_request");
        }
        api.get("/v1/tables/" + untracked).assertProblem(404, "table_not_tracked");
    }

    @Test
    void aHoldStopsEveryPurgeUntilItIsLifted() {
        var member = memberOfANewSchema(Map.of());
        var other = db.createTable(member.schema(), "id int primary key");
        db.insert(other, 1);
        api.track(member, Map.of("hold", true));

        api.delete("/v1/tables/" + member, "purge", true).assertProblem(409, "on_hold");
        api.delete("/v1/schemas/" + member.schema(), "purge", true).assertProblem(409, "on_hold");
        assertThat(api.get("/v1/tables/" + other).ok().get("status").asText()).isEqualTo("capturing");
        assertThat(insertsOf(other)).hasSize(1);

        api.put("/v1/schemas/" + member.schema(), NOTHING).ok();
        cleanup.runIfDue();
        letPass(db, member, "25 hours");
        cleanup.runIfDue();
        assertThat(line(api.post("/v1/retention/run", null), "held", member)
                        .path("entries")
                        .asInt())
                .isEqualTo(2);
        assertThat(insertsOf(other)).isEmpty();
        assertThat(insertsOf(member).get(0).at("/after/v").asText()).isEqualTo("kept");

        api.track(member, Map.of("hold", false));
        api.delete("/v1/tables/" + member, "purge", true).assertStatus(204);
        assertThat(insertsOf(member)).isEmpty();
    }

    @Test
    void aHoldThatIsSetWhileAPurgeWaitsStopsIt() {
        db.insert(table, 1);
        api.track(table, NOTHING);
        CompletableFuture<TestResponse> run;

        try (var otherReplica = db.begin()) {
            otherReplica.execute("select from tidemark.cleanup_lock for update");
            run = CompletableFuture.supplyAsync(() -> api.post("/v1/retention/run", null));
            await().until(() -> db.number("""
                    select count(*) from pg_stat_activity where wait_event_type = 'Lock' and query like '%cleanup_lock%'""") > 0);
            api.track(table, Map.of("hold", true));
        }

        // The one that waited may have been the schedule, and then the run starts after the hold.
        assertThat(run.join().status()).isIn(200, 503);
        assertThat(Feed.summaries(feed.changes("since", start))).containsExactly("insert 1");
    }

    /** Moves the times at which the table's retentions were replaced into the past. */
    static void letPass(TestDatabase db, TableName table, String interval) {
        db.execute("""
                update tidemark.retention_seen set replaced_at = replaced_at - ?::interval
                 where table_id in (select table_id from tidemark.table_state where table_name = ?::name)""", interval, table.name());
    }

    private String path() {
        return "/v1/tables/" + table;
    }

    private TableName memberOfANewSchema(Map<String, String> options) {
        var member = db.createTable(db.createSchema(), "id int primary key, v text");
        api.put("/v1/schemas/" + member.schema(), options).ok();
        db.insert(member, 1, "kept");
        return member;
    }

    private List<JsonNode> insertsOf(TableName name) {
        return new Feed(api, "table", name).changes("op", "insert");
    }

    private static JsonNode line(TestResponse report, String list, TableName name) {
        return report.ok()
                .required(list)
                .valueStream()
                .filter(line -> line.get("table").asText().equals(name.toString()))
                .findFirst()
                .orElse(report.json().path("missing"));
    }
}
