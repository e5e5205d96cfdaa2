package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.feed.OneTable;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SearchTest extends OneTable {
    @Test
    void whereMatchesTheOldOrTheNewRowThroughRenames() {
        write("insert into % values (1, 'a', 150), (2, 'b', 50), (3, 'c', null)");
        write("update % set n = 10 where id = 1; alter table % rename n to price");
        write("update % set price = 101 where id = 2; update % set v = 'x' where id = 1; delete from % where id = 2");

        for (String name : List.of("price", "n", " Price")) {
            assertThat(found("where", "{\"" + name + "\": {\"gt\": 100}}"))
                    .containsExactly("insert 1", "update 1", "update 2", "delete 2");
        }
        assertThat(found("where", "{\"price\": {\"equals\": null}}")).containsExactly("insert 3");
        assertThat(found("where", "{\"price\": {\"gt\": 100}}", "op", "update", "order", "desc", "limit", 1))
                .containsExactly("update 2", "update 1");
        assertThat(found("where", "{\"price\": {\"gt\": 100}}", "key", "{\"id\": 2}"))
                .containsExactly("update 2", "delete 2");
    }

    @Test
    void whereFindsAColumnThatWasDroppedAndAddedAgain() {
        write("insert into % values (1, '7'); alter table % drop v; insert into % values (2)");
        write("alter table % add v int; insert into % values (3, null, 7)");

        assertThat(found("where", "{\"v\": {\"equals\": 7}}")).containsExactly("insert 1", "insert 3");
    }

    @Test
    void whereTakesEachTableAsItIs() {
        String schema = db.createSchema();
        api.put("/v1/schemas/" + schema, "{}").ok();
        db.execute("""
                create table @a (id int primary key); create table @b (id uuid primary key, email text);
                insert into @a values (7), (8); insert into @b values (gen_random_uuid(), 'ann'), (gen_random_uuid(), 'bob')""".replace("@", schema + "."));

        assertThat(new Feed(api, "schema", schema)
                        .changes(
                                "where",
                                "{\"anyOf\": [{\"id\": {\"equals\": 7}}, {\"email\": {\"equals\": \"ann\"}}]}"))
                .extracting(entry ->
                        entry.at("/after/email").asText(entry.at("/after/id").asText()))
                .containsExactly("7", "ann");
    }

    @Test
    void aWrongSearchGetsA400ThatNamesTheCause() {
        Map.of(
                        "{\"colour\": {\"equals\": 1}}", "colour",
                        "{\"n\": {\"about\": 1}}", "n",
                        "{\"n\": {\"gt\": \"many\"}}", "integer",
                        "{\"n\": {\"claim\": \"sub\"}}", "claims",
                        "{\"n\": ", "where is not JSON")
                .forEach((where, cause) -> {
                    for (String path : List.of("/v1/changes", "/v1/transactions")) {
                        assertThat(feed.get(path, "where", where)
                                        .assertProblem(400, "invalid_request")
                                        .detail())
                                .contains(cause);
                    }
                });
        feed.get("/v1/changes", "context", "ticket").assertProblem(400, "invalid_request");
        feed.get("/v1/changes", "search", " ").assertProblem(400, "invalid_request");
        feed.get("/v1/changes", "search", "x".repeat(1001)).assertProblem(400, "invalid_request");
    }

    @Test
    void searchTextIsTextInAnyLetterCase() {
        var texts =
                List.of("Ann@Example.com", "100% sure", "a_b", "say \"hi\" \\ it's", "ÄRGER ΟΔΟΣ", "two\nlines", "axb");
        for (int id = 0; id < texts.size(); id++) {
            db.insert(table, id, texts.get(id));
        }

        Map.of(" ann@EXAMPLE ", 0, "%", 1, "_", 2, "\"HI\" \\ it'", 3, "ärger οδοσ", 4, "o\nl", 5)
                .forEach(
                        (text, id) -> assertThat(found("search", text)).as(text).containsExactly("insert " + id));
        for (String notAValue : List.of("id", "null", "\":", "\\n")) {
            assertThat(found("search", notAValue)).as(notAValue).isEmpty();
        }
    }

    @Test
    void findsByActorContextAndLogin() {
        String role = db.createRole();
        write("grant all on % to " + role);
        write("""
                select set_config('tidemark.actor', 'Support-9', true),
                       set_config('tidemark.context', '{"ticket": 518.0, "tags": ["a", "Refund"], "by": {"app": "x"}}', true);
                insert into % values (1)""");
        try (var other = db.as(role)) {
            other.insert(table, 2);
        }

        for (String context : List.of("{\"ticket\": 518}", "{\"tags\": [\"Refund\"], \"by\": {}}", "{}")) {
            assertThat(found("context", context)).as(context).containsExactly("insert 1");
        }
        assertThat(found("context", "{\"ticket\": \"518\"}")).isEmpty();
        assertThat(found("search", "support")).containsExactly("insert 1");
        assertThat(found("search", "refund")).containsExactly("insert 1");
        assertThat(found("dbUser", role)).containsExactly("insert 2");
        assertThat(found("dbUser", role, "search", "refund")).isEmpty();
        assertThat(feed.get("/v1/transactions", "context", "{\"ticket\": 518}").items())
                .extracting(transaction -> transaction.get("actor").asText())
                .containsExactly("Support-9");
        assertThat(api.withHeader("Accept", "application/x-ndjson")
                        .get("/v1/changes", feed.query("since", start, "dbUser", role))
                        .body()
                        .lines())
                .hasSize(1);
    }

    @Test // G7
    void neverMatchesWhatIsErasedExcludedOrNotGranted() {
        var people = db.createTable("id int primary key, email text, salary int");
        api.track(people, Map.of("excludeColumns", List.of("salary")));
        var history = new Feed(api, "table", people);
        db.execute("insert into " + people
                + " select i, 'person' || i || '@example.com', 98765 from generate_series(1, 2200) i");
        assertThat(history.changes("search", "person77@")).hasSize(1);
        await().until(() -> summaries(people) == 2);

        var outsider = new Feed(api.withNewKey(Map.of("role", "auditor", "tables", List.of(table))));
        assertThat(outsider.changes("search", "person77@")).isEmpty();
        outsider.get("/v1/changes", "where", "{\"email\": {\"equals\": \"x\"}}").assertProblem(400, "invalid_request");
        assertThat(history.changes("search", "98765")).isEmpty();
        history.get("/v1/changes", "where", "{\"salary\": {\"gt\": 0}}").assertProblem(400, "invalid_request");

        api.post("/v1/erasures", Map.of("table", people, "key", Map.of("id", 77), "columns", List.of("email")))
                .ok();
        assertThat(summaries(people)).isZero();
        assertThat(history.changes("search", "person77@")).isEmpty();
        assertThat(history.changes("where", "{\"email\": {\"equals\": null}}")).isEmpty();
    }

    @Test
    void aLongSearchComesInPagesThatSayHowFarTheyGot() {
        write("insert into % select i, repeat('x', 1000000) from generate_series(1, 140) i");
        write("insert into % values (0, 'yes')");

        for (String path : List.of("/v1/changes", "/v1/transactions")) {
            var first = feed.page(path, "search", "yes");
            assertThat(first.get("items")).isEmpty();
            assertThat(first.get("hasMore").asBoolean()).isTrue();
            assertThat(Instant.parse(first.get("searchedTo").asText())).isBefore(Instant.now());
            var second = feed.page(
                    path,
                    "search",
                    "yes",
                    path.endsWith("changes") ? "since" : "cursor",
                    first.get("next").asText());
            assertThat(second.get("items")).hasSize(1);
            assertThat(second.has("searchedTo")).isFalse();
        }
        api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);
    }

    @Test
    void aWaitEndsWithTheFirstMatch() {
        var waiting = api.getAsync("/v1/changes", feed.query("since", start, "search", "needle", "wait", 100));
        db.insert(table, 1, "hay");
        db.insert(table, 2, "a needle");

        assertThat(Feed.summaries(waiting.join().items())).containsExactly("insert 2");
    }

    @Test
    void rowsAreSearchedAsTheyWereAtTheMoment() {
        write("insert into % select i, 'row ' || i, i from generate_series(1, 3000) i");
        String then = feed.token();
        write(
                "update % set n = 0, v = 'now' where id > 2000; delete from % where id = 2999; alter table % rename n to price");

        assertThat(feed.all("/v1/rows", "cursor", "token", then, "where", "{\"price\": {\"gt\": 2997}}", "limit", 2))
                .extracting(row -> row.at("/key/id").asInt())
                .containsExactlyInAnyOrder(2998, 2999, 3000);
        assertThat(feed.all("/v1/rows", "cursor", "token", then, "search", "ROW 2500"))
                .hasSize(1);
        assertThat(feed.all("/v1/rows", "cursor", "search", "ROW 2500")).isEmpty();
        assertThat(feed.get("/v1/rows", "key", "{\"id\": 1}", "search", "now").items())
                .isEmpty();
    }

    @Test
    void aVersionHasAToken() {
        db.insert(table, 1);
        db.insert(table, 2);
        long version = feed.changes("since", start).get(0).get("version").asLong();

        var token = feed.page("/v1/token", "version", version);
        assertThat(token.get("version").asLong()).isEqualTo(version);
        assertThat(Feed.summaries(feed.changes("since", token.get("token").asText())))
                .containsExactly("insert 2");
        feed.get("/v1/token", "version", Long.MAX_VALUE).assertProblem(404, "not_found");
        feed.get("/v1/token", "version", version, "at", "-PT1S").assertProblem(400, "invalid_request");
        api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);
        feed.get("/v1/token", "version", version).assertProblem(410, "history_incomplete");
    }

    private List<String> found(Object... params) {
        return Feed.summaries(feed.changes(params));
    }

    private long summaries(TableName of) {
        return db.number(
                "select count(*) from tidemark.search_summary join tidemark.table_state using (table_id) where table_name = ?",
                of.name());
    }
}
