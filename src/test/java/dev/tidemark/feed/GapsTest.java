package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** G4: an answer is complete, or names each gap in it, or is an error. */
@QuarkusTest
@Timeout(120)
class GapsTest {
    private static final List<String> LISTS = List.of("/v1/changes", "/v1/transactions", "/v1/activity");

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private String schema;
    private TableName a;
    private TableName b;
    private Feed all;
    private Feed onlyA;
    private String start;

    @BeforeEach
    void trackTwoTables() {
        schema = db.createSchema();
        a = new TableName(schema, "a");
        b = new TableName(schema, "b");
        run("create table @a (id int primary key, v text); create table @b (like @a including all)");
        api.track(a);
        api.track(b);
        all = new Feed(api, "schema", schema);
        onlyA = new Feed(api, "table", a);
        start = all.token();
    }

    @Test
    void aRangeInsideAStopNamesIt() {
        stop(a);
        Instant from = now();
        String since = onlyA.token();
        run("insert into @a values (1)");
        Instant to = now();
        assertThat(gaps(onlyA.page("/v1/changes", "since", since))).containsExactly("a tracking_stopped open");
        onlyA.get("/v1/net-changes", "since", since).assertProblem(410, "history_incomplete");
        assertThat(gaps(all.page("/v1/net-changes", "from", from))).containsExactly("a tracking_stopped open");
        api.track(a);

        for (String path : LISTS) {
            var page = all.page(path, "from", from, "to", to);
            assertThat(gaps(page)).as(path).containsExactly("a tracking_stopped");
            assertThat(Instant.parse(page.at("/gaps/0/from").asText())).isBefore(from);
            assertThat(Instant.parse(page.at("/gaps/0/to").asText())).isAfter(to);
            assertThat(gaps(all.page(path, "since", start, "until", start))).isEmpty();
            assertThat(gaps(all.page(path, "since", all.token()))).isEmpty();
            assertThat(gaps(api.get(path, "table", b, "from", from).ok())).isEmpty();
        }
        all.get("/v1/net-changes", "from", from, "to", to).assertProblem(410, "history_incomplete");
        assertThat(gaps(all.page("/v1/net-changes", "from", from, "to", to, "partial", true)))
                .containsExactly("a tracking_stopped");
    }

    @Test
    void noFilterHidesADisabledTrigger() {
        run("insert into @a values (1)");
        String since = onlyA.token();
        var waiting = api.getAsync("/v1/changes", onlyA.query("since", since, "actor", "bob", "wait", 100));
        interrupt();

        assertThat(waiting.join().ok().get("gaps").findValuesAsText("reason")).contains("capture_interrupted");
        for (var filter : List.of(List.of("actor", "bob"), List.of("column", "v"), List.of("op", "update"))) {
            for (String order : List.of("asc", "desc")) {
                var page = onlyA.page("/v1/changes", "since", since, filter.get(0), filter.get(1), "order", order);
                assertThat(page.get("items")).isEmpty();
                assertThat(gaps(page)).isNotEmpty().containsOnly("a capture_interrupted");
            }
        }
        assertThat(gaps(onlyA.page("/v1/transactions", "since", since, "actor", "bob")))
                .contains("a capture_interrupted");
        assertThat(gaps(onlyA.page("/v1/changes", "since", onlyA.token()))).isEmpty();
    }

    @Test
    void aStreamSendsAGapThatNoEntryComesWith() {
        try (var lines = api.open(
                        BodyHandlers.ofLines(), "/v1/changes/stream", all.query("since", start, "op", "delete"))
                .body()) {
            var pages = lines.filter(line -> line.startsWith("data: "))
                    .map(line -> TestJson.parse(line.substring("data: ".length())))
                    .iterator();
            assertThat(gaps(pages.next())).isEmpty();
            stop(a);
            assertThat(gaps(pages.next())).containsExactly("a tracking_stopped open");
            // That the gap lasts is no news.
            run("insert into @b values (1)");
            run("delete from @b");
            assertThat(pages.next().get("items")).hasSize(1);
        }
    }

    @Test
    void aResetThatLeavesTheTableAsItWasIsNamedAtOnce() {
        run("create table @p (id int primary key) partition by range (id); create table @p1 partition of @p default");
        api.track(new TableName(schema, "p"));
        run("insert into @p values (1)");
        String since = all.token();
        assertThat(gaps(all.page("/v1/changes", "since", since))).isEmpty();
        run("truncate @p1");

        assertThat(gaps(all.page("/v1/changes", "since", since, "op", "insert")))
                .containsExactly("p partitions_changed");
    }

    @Test
    void purgingOneTableHidesNothingOfAnother() {
        for (int id = 1; id <= 5; id++) {
            run(
                    "select set_config('tidemark.actor', 'bob', true); insert into @a values (%1$s); insert into @b values (%1$s)"
                            .formatted(id));
        }
        long version = all.page("/v1/token").get("version").asLong();
        run("alter table @a add n int");
        purge(a);
        var inserts = List.of("insert 1", "insert 2", "insert 3", "insert 4", "insert 5");

        assertThat(Feed.summaries(all.changes("actor", "bob", "limit", 2))).isEqualTo(inserts);
        assertThat(all.changes("order", "desc", "limit", 2)).hasSize(6);
        assertThat(Feed.summaries(all.netChanges("limit", 2))).isEqualTo(inserts);
        for (String order : List.of("asc", "desc")) {
            assertThat(all.all("/v1/transactions", "cursor", "limit", 2, "order", order))
                    .hasSize(6);
        }
        assertThat(all.page("/v1/activity").get("total").asInt()).isEqualTo(6);
        String midway = all.changes().get(2).get("token").asText();
        assertThat(all.changes("since", midway)).hasSize(3);
        assertThat(api.get("/v1/tokens/" + midway).ok().get("valid").asBoolean())
                .isTrue();

        var transaction =
                api.get("/v1/transactions/" + version, "schema", schema).ok();
        assertThat(transaction.get("entries").asInt()).isEqualTo(1);
        assertThat(gaps(transaction)).containsExactly("a purged");
        for (String path :
                Stream.concat(LISTS.stream(), Stream.of("/v1/net-changes")).toList()) {
            assertThat(gaps(all.page(path)))
                    .as(path)
                    .containsExactly("a purged", "b before_tracking", "a tracking_stopped open");
            all.get(path, "since", start).assertProblem(410, "token_expired");
            all.get(path, "from", "-P1D").assertProblem(410, "history_incomplete");
            assertThat(gaps(all.page(path, "since", start, "partial", true))).contains("a purged");
        }
        assertThat(Feed.summaries(all.changes("since", start, "partial", true, "limit", 2)))
                .isEqualTo(inserts);
        // With its history gone, the table matters only to those who ask for it.
        assertThat(gaps(all.page("/v1/changes", "since", all.token()))).isEmpty();
        assertThat(gaps(onlyA.page("/v1/changes", "since", onlyA.token()))).containsExactly("a tracking_stopped open");
    }

    @Test
    void countsLeaveOutWhatAPurgeCutFromTheMiddleOfATally() {
        run("insert into @a select generate_series(1, 300); insert into @b values (1)");
        purge(a);
        api.track(a);
        run("insert into @a select generate_series(301, 1200)");
        run("insert into @b select generate_series(2, 300)");

        var whole = new Feed(api.withNewKey(Map.of("role", "auditor", "schemas", List.of(schema))));
        assertThat(whole.page("/v1/activity").get("total").asInt())
                .isEqualTo(all.changes().size())
                .isEqualTo(1202);
        assertThat(gaps(onlyA.page("/v1/changes"))).containsExactly("a purged", "a tracking_stopped");
    }

    @Test
    void exportsHoldAllThatIsKeptAndNameTheRest() {
        run("insert into @a values (1); insert into @b values (1), (2)");
        purge(a);

        var ndjson = api.withHeader("Accept", "application/x-ndjson").get("/v1/changes", all.query());
        assertThat(ndjson.body().lines().map(TestJson::parse))
                .extracting(line -> line.has("gap")
                        ? line.at("/gap/reason").asText()
                        : line.get("op").asText())
                .containsExactly("reset", "insert", "insert", "purged", "tracking_stopped");
        assertThat(TestJson.parse(ndjson.header("Tidemark-Gaps")))
                .isEqualTo(all.page("/v1/changes").get("gaps"));
        assertThat(api.withHeader("Accept", "text/csv")
                        .get("/v1/net-changes", all.query())
                        .body()
                        .lines())
                .hasSize(5)
                .anyMatch(line -> line.startsWith("GAP," + a + ",\"\",2") && line.contains(",purged,"));
    }

    @Test
    void partialNetChangesGiveWhatIsKnown() {
        run("create table @keyless (v int); create table @rekeyed (id int primary key, code int not null)");
        api.put("/v1/schemas/" + schema, "{}").ok();
        String since = all.token();
        run("insert into @a values (1); insert into @b values (2); insert into @keyless values (0)");
        run("insert into @rekeyed values (7, 8)");
        run(
                "alter table @rekeyed drop constraint rekeyed_pkey, add primary key (code); insert into @rekeyed values (9, 7)");
        stop(a);
        run("insert into @a values (3); drop table @b");
        api.track(a);
        run("insert into @a values (4); update @a set v = 'x' where id = 1");

        all.get("/v1/net-changes", "since", since).assertProblem(410, "history_incomplete");
        var items = all.netChanges("since", since, "partial", true, "limit", 1);
        assertThat(items)
                .extracting(item -> item.get("op").asText() + " " + item.at("/after/id"))
                .containsExactly("insert 2", "insert 9", "insert 4", "insert 1");
        assertThat(gaps(all.page("/v1/net-changes", "since", since, "partial", true, "limit", 1)))
                .containsExactlyInAnyOrder(
                        "a tracking_stopped", "b table_dropped", "keyless no_key", "rekeyed key_changed");
    }

    @Test
    void theTimeBeforeTrackingIsAGapUnlessTheTableWasSeenBeingCreated() {
        api.put("/v1/schemas/" + schema, "{}").ok();
        run("create table @c (id int primary key); insert into @c values (1)");

        for (String path : List.of("/v1/changes", "/v1/net-changes")) {
            var page = all.page(path, "from", "2001-01-01", "to", "2001-01-02");
            assertThat(gaps(page)).containsExactly("a before_tracking", "b before_tracking");
            assertThat(page.at("/gaps/0/from").isNull()).isTrue();
        }
    }

    @Test
    void aWaitOutlastsTheTimeBeforeTrackingAndStillNamesIt() {
        var page = onlyA.page("/v1/changes", "op", "insert", "wait", 1);

        assertThat(gaps(page)).containsExactly("a before_tracking");
    }

    @Test // G7
    void aKeySeesTheGapsOfItsOwnTablesOnly() {
        stop(a);
        var auditor = new Feed(api.withNewKey(Map.of("role", "auditor", "tables", List.of(b))));

        for (String path : LISTS) {
            assertThat(gaps(auditor.page(path))).containsExactly("b before_tracking");
        }
    }

    private void run(String sql) {
        db.execute(sql.replace("@", schema + "."));
    }

    private Instant now() {
        return db.list("select clock_timestamp() as at", row -> Sql.instant(row, "at"))
                .get(0);
    }

    private void stop(TableName table) {
        await().until(() -> api.delete("/v1/tables/" + table).status() == 204);
    }

    private void purge(TableName table) {
        await().until(() -> api.delete("/v1/tables/" + table, "purge", true).status() == 204);
    }

    private void interrupt() {
        run(
                "begin; alter table @a disable trigger user; update @a set v = 'x'; alter table @a enable trigger user; commit");
        await().until(() ->
                api.get("/v1/tables/" + a).ok().get("status").asText().equals("capturing"));
    }

    private List<String> gaps(JsonNode page) {
        return page.required("gaps")
                .valueStream()
                .map(gap -> gap.get("table").asText().replace(schema + ".", "") + " "
                        + gap.get("reason").asText() + (gap.get("to").isNull() ? " open" : ""))
                .toList();
    }
}
