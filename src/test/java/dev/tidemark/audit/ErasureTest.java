package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ErasureTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private Shop shop;
    private String secret;

    @BeforeEach
    void open() {
        shop = new Shop(db, api);
        secret = TestDatabase.uniqueName("secret");
    }

    @Test
    void followsKeyChangesAndRenamesButSparesOtherRowsThatHadTheKeys() {
        var table = shop.tracked("id int primary key, email text, city text");
        shop.commit("insert into %1$s values (1, 'earlier', 'x'); delete from %1$s", table);
        long created = shop.commit("insert into %s values (1, '" + secret + "', 'Oslo')", table);
        shop.commit(
                "update %1$s set city = 'Rome'; update %1$s set id = 2; alter table %1$s rename email to mail", table);
        shop.commit("update %1$s set mail = mail || '2'; update %1$s set id = 3; update %1$s set mail = null", table);
        shop.commit("insert into %s values (1, 'later', 'y')", table);
        assertThat(history(table)).contains(secret);

        var erasure = shop.erase(table, 2, "\"columns\": [\"mail\"]").ok();

        assertThat(erasure.get("entries").asInt()).isEqualTo(8);
        assertThat(history(table)).doesNotContain(secret).contains("earlier", "later", "Oslo", "Rome");
        assertNowhereInTidemark();
        var update =
                api.get("/v1/changes", "table", table, "op", "update").items().get(0);
        assertThat(update.get("before")).isEqualTo(json("{'id':1,'email':null,'city':'Oslo'}"));
        assertThat(update.get("erased")).isEqualTo(json("['email']"));
        assertThat(api.get("/v1/rows", "table", table, "version", created)
                        .items()
                        .get(0)
                        .get("erased"))
                .isEqualTo(json("['email']"));
        assertThat(api.get("/v1/admin-events", "action", "row.erase", "subject", table)
                        .items())
                .hasSize(1);
        assertThat(shop.erase(table, 3, "\"columns\": [\"mail\"]")
                        .ok()
                        .get("entries")
                        .asInt())
                .isZero();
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
    void followsARowThroughPartitionsButNotToTheRowInsertedBehindItsDelete() {
        var table = new TableName("public", TestDatabase.uniqueName("p"));
        db.execute("""
                create table %1$s (id int, region int, v text, primary key (id, region)) partition by hash (region);
                create table %1$s_0 partition of %1$s for values with (modulus 2, remainder 0);
                create table %1$s_1 partition of %1$s for values with (modulus 2, remainder 1)""".formatted(table));
        api.track(table);
        shop.commit("insert into %s values (1, 0, '" + secret + "'), (2, 0, 'neighbour')", table);
        for (int region = 1; region <= 8; region++) {
            shop.commit("update %s set region = " + region, table);
        }
        shop.commit("delete from %1$s where id = 1; insert into %1$s values (3, 8, 'successor')", table);
        assertThat(api.get("/v1/changes", "table", table, "op", "insert").items())
                .filteredOn(insert -> !insert.has("previousKey"))
                .hasSizeGreaterThan(3);

        shop.erase(table, "1, \"region\": 4", "\"columns\": [\"v\"]").ok();

        assertNowhereInTidemark();
        assertThat(api.get("/v1/changes", "table", table).items())
                .filteredOn(entry -> entry.has("erased"))
                .allMatch(entry -> entry.at("/key/id").asInt() == 1);
    }

    @Test
    void reachesTheTableThatAMigrationReplacedWithACopy() {
        var table = shop.tracked("id int primary key, v text, former text");
        var copy = shop.tracked("id bigint primary key, v text");
        shop.commit("insert into %s values (1, 'S', 'S')".replace("S", secret), table);
        shop.commit("insert into %s select id, v from %s", copy, table);
        db.execute("drop table %s; alter table %s rename to %s".formatted(table.sql(), copy.sql(), table.name()));
        shop.commit("delete from %s", table);

        var erasure = shop.erase(table, 1, "\"columns\": [\"v\", \"former\"]").ok();

        assertThat(erasure.get("erased")).isEqualTo(json("['former','v']"));
        assertNowhereInTidemark();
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

    private String history(TableName table) {
        return api.get("/v1/changes", "table", table).items().toString();
    }

    /** Looks through every table of ours, for the text and for its bytes. */
    private void assertNowhereInTidemark() {
        var hex = HexFormat.of().formatHex(secret.getBytes(UTF_8));
        assertThat(db.strings("select tablename from pg_tables where schemaname = 'tidemark'"))
                .isNotEmpty()
                .filteredOn(name ->
                        db.number("select count(*) from tidemark." + name + " t where t::text ~ ?", secret + "|" + hex)
                                > 0)
                .isEmpty();
    }
}
