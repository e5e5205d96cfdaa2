package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ErasureTest extends ErasureFixture {
    @Test
    void leavesARowWhoseColumnChangedLikeOneWhoseColumnDidNot() {
        for (var capture : List.of("rows", "keys")) {
            var table = db.createTable("id int primary key, flag boolean, doc jsonb, n int");
            api.track(table, "{\"capture\": \"" + capture + "\"}");
            shop.commit("insert into %s values (1, true, 'null', 0), (2, false, '1', 0)", table);
            var since = shop.token(table);
            long version = shop.commit("update %s set flag = false, doc = '1', n = 1", table);

            for (int id : List.of(1, 2)) {
                shop.erase(table, id, "\"columns\": [\"flag\", \"doc\"]").ok();
            }

            assertThat(db.strings("""
                            select (changed, detail, erased, shared_head, shared_tail, length(before), length(after), length(salts),
                                    array(select field from tidemark.chain_redaction r
                                           where (r.version, r.position) = (log.version, log.position) order by 1))::text
                              from tidemark.log left join tidemark.chain_salt using (version, position) where version = ?""", version))
                    .hasSize(2)
                    .satisfies(stored -> assertThat(stored.get(0)).isEqualTo(stored.get(1)));
            assertThat(db.strings("select changed::text from tidemark.changes where version = ?", version))
                    .containsExactly("[\"n\"]", "[\"n\"]");
            for (var path : List.of("/v1/changes", "/v1/net-changes")) {
                assertThat(api.get(path, "table", table, "since", since).items())
                        .hasSize(2)
                        .allSatisfy(item -> {
                            assertThat(item.get("changed")).isEqualTo(json("['n']"));
                            assertThat(item.get("erased")).isEqualTo(json("['flag','doc']"));
                            assertThat(item.has("beforeText")).isFalse();
                        });
            }
            assertThat(api.get("/v1/changes", "table", table, "column", "flag").items())
                    .isEmpty();
            assertThat(api.get("/v1/changes", "table", table, "column", "n").items())
                    .hasSize(2);
        }
    }

    @Test
    void leavesNoOldTextInEntriesOrInStatistics() {
        var table = shop.tracked("id int primary key, doc json");
        shop.commit("insert into %1$s values (1, ' \"" + secret + "\"'); delete from %1$s", table);
        assertThat(history(table)).contains("beforeText");
        db.execute("analyze tidemark.log");

        shop.erase(table, 1, "\"columns\": [\"doc\"]").ok();

        assertNowhereInTidemark();
        assertThat(db.strings("select attname from pg_stats where schemaname = 'tidemark' and tablename = 'log'"))
                .contains("version")
                .doesNotContain("before", "after", "changed", "detail");
    }

    @Test
    void givesOldTextToAuditorsInEveryFormButNeverThatOfAnExcludedColumnAndNoneToEndUsers() {
        var table = db.createTable("id int primary key, shown int[], hidden json");
        api.track(table, "{\"excludeColumns\": [\"hidden\"]}");
        var collection = TestDatabase.uniqueName("c");
        api.put("/v1/collections/" + collection, json("{'tables':[{'table':'" + table + "','where':'all'}]}"))
                .ok();
        shop.commit("insert into %s values (1, '[0:0]={7}', ' \"" + secret + "\"')", table);
        var user = api.asUser("u");
        var token =
                user.get("/v1/sync", "collection", collection).ok().get("next").asText();
        long version = shop.commit("update %s set shown = '{8}', hidden = '1'", table);

        assertThat(history(table)).contains("[0:0]={7}").doesNotContain(secret);
        assertThat(api.withHeader("Accept", "text/csv")
                        .get("/v1/changes", "table", table)
                        .body())
                .contains("[0:0]={7}");
        assertThat(db.strings("select before_text ->> 'shown' from tidemark.changes where version = ?", version))
                .containsExactly("[0:0]={7}");
        assertThat(user.get("/v1/sync", "collection", collection, "since", token)
                        .body())
                .contains("[8]")
                .doesNotContain("[0:0]");
    }

    @Test // G4
    void stillSyncsAnUpdateOfAnErasedColumnToAClientWithAColumnList() {
        var table = shop.tracked("id int primary key, v text, hidden text");
        var collection = TestDatabase.uniqueName("c");
        api.put(
                        "/v1/collections/" + collection,
                        json("{'tables':[{'table':'" + table + "','where':'all','columns':['id','v']}]}"))
                .ok();
        db.insert(table, 1, secret);
        var client = new SyncClient(api.asUser("u"), "collection", collection);
        client.sync();
        shop.commit("update %s set v = 'gone'", table);
        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();

        client.sync();

        assertThat(client.rows(table)).containsExactly(json("{'id':1,'v':'gone'}"));
    }

    @Test // G1: the update stays, or a copy of the row would keep the erased value.
    void countsUpdatesThatChangedNothingButErasedColumns() {
        var table = shop.tracked("id int primary key, a int, b int, n int");
        shop.commit("insert into %1$s values (1, 0, 0, 0); update %1$s set a = 1, n = 1; update %1$s set b = 1", table);

        assertThat(shop.erase(table, 1, "\"columns\": [\"a\", \"b\"]")
                        .ok()
                        .get("bareUpdates")
                        .asInt())
                .isEqualTo(1);

        assertThat(api.get("/v1/changes", "table", table, "op", "update").items())
                .map(update -> update.get("changed"))
                .containsExactly(json("['n']"), json("[]"));
    }

    @Test
    void marksInANetChangeWhatWasErasedAtEitherEnd() {
        var table = shop.tracked("id int primary key, a text");
        shop.commit("insert into %s values (1, 'x')", table);
        var since = shop.token(table);
        shop.commit("update %s set a = 'y'", table);
        shop.commit("alter table %1$s add b text; update %1$s set b = 'z'", table);

        shop.erase(table, 1, "\"allColumns\": true").ok();

        assertThat(api.get("/v1/net-changes", "table", table, "since", since).items())
                .map(item -> item.get("erased"))
                .containsExactly(json("['a','b']"));
    }

    @Test
    void erasesKeyActorAndContextOnceTheRowIsGone() {
        var table = shop.tracked("id text primary key, v text");
        var key = "\"" + secret + "\"";
        var everything = "\"allColumns\": true, \"eraseKey\": true, \"eraseActor\": true, \"eraseContext\": true";
        long created = shop.commit(
                "set local tidemark.actor = 'S'; set local tidemark.context = 'S'; insert into %s values ('S', 'S')"
                        .replace("S", secret),
                table);
        shop.erase(table, key, everything).assertProblem(409, "conflict");
        long deleted = shop.commit("delete from %s", table);

        shop.erase(table, key, everything).ok();

        assertNowhereInTidemark();
        var insert =
                api.get("/v1/changes", "table", table, "op", "insert").items().get(0);
        assertThat(insert.get("erased")).isEqualTo(json("['$key','$actor','$context','id','v']"));
        assertThat(db.number("select count(row_id) from tidemark.log where version in (?, ?)", created, deleted))
                .isZero();
        api.get("/v1/rows", "table", table, "version", created).assertProblem(410, "history_incomplete");
        api.get("/v1/rows", "table", table, "version", created, "key", "{\"id\": " + key + "}")
                .assertProblem(410, "history_incomplete");
        assertThat(api.get("/v1/rows", "table", table, "version", created - 1).items())
                .isEmpty();
    }

    @Test
    void refusesAKeyThatOnlyPostgresKnowsToBeMalformed() {
        var table = shop.tracked("id inet primary key");

        assertThat(shop.erase(table, "\"x\"", "\"eraseKey\": true")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("id inet");
        api.get("/v1/rows", "table", table, "key", "{\"id\": \"x\"}").assertProblem(400, "invalid_request");
    }

    @Test
    void waitsForATransactionThatMayYetLogTheValue() {
        var table = shop.tracked("id int primary key, v text");
        try (var open = db.begin()) {
            open.insert(table, 1, secret);
            shop.erase(table, 1, "\"columns\": [\"v\"]").assertProblem(503, "unavailable");
            open.commit();
        }

        assertThat(shop.erase(table, 1, "\"columns\": [\"v\"]")
                        .ok()
                        .get("entries")
                        .asInt())
                .isEqualTo(1);
        assertNowhereInTidemark();
    }

    @Test
    void reachesStoredPushResultsAndRecentEntriesInMemory() {
        var table = shop.tracked("id int primary key, v text");
        var collection = TestDatabase.uniqueName("c");
        api.put(
                        "/v1/collections/" + collection,
                        json("{'tables':[{'table':'" + table + "','where':'all','write':['insert']}]}"))
                .ok();
        var push = json(
                "{'collection':'" + collection + "','clientId':'c','transactions':[{'id':'t','mutations':[{'table':'"
                        + table + "','op':'insert','key':{'id':1},'values':{'v':'" + secret + "'}}]}]}");
        var since = shop.token(table);
        var poll = api.getAsync("/v1/changes", "table", table, "since", since, "wait", 30);
        assertThat(api.asUser("u").post("/v1/push", push).body()).contains(secret);
        assertThat(poll.join().body()).contains(secret);
        shop.commit("delete from %s", table);

        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();

        assertThat(api.asUser("u").post("/v1/push", push).body())
                .contains("applied")
                .doesNotContain(secret);
        assertThat(api.get("/v1/changes", "table", table, "since", since, "wait", 30)
                        .body())
                .contains("erased")
                .doesNotContain(secret);
        assertNowhereInTidemark();
    }

    @Test
    void refusesBadInputAndAnybodyButAnAdmin() {
        var table = shop.tracked("id int primary key, v text");

        assertThat(shop.erase(table, 1, "\"columns\": [\"w\"]")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("\"w\"");
        shop.erase(table, 1, "\"columns\": []").assertProblem(400, "invalid_request");
        shop.erase(table, "\"x\"", "\"columns\": [\"v\"]").assertProblem(400, "invalid_request");
        api.post("/v1/erasures", null).assertProblem(400, "invalid_request");
        api.post("/v1/erasures", "{}").assertProblem(400, "invalid_request");
        new Shop(db, shop.auditorOf(table))
                .erase(table, 1, "\"columns\": [\"v\"]")
                .assertProblem(403, "forbidden");
    }
}
