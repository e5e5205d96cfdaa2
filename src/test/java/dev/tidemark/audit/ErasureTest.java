package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ErasureTest extends ShopFixture {
    private final String secret = TestDatabase.uniqueName("secret");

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
    void reachesEntriesFromBeforeTheKeyWasReplacedAndSparesRowsThatHadTheSameNumber() {
        var table = shop.tracked("old int primary key, id int not null, v text");
        shop.commit(
                "insert into %s values (1, 2, 'S'), (2, 1, 'other'), (3, 3, 'S'), (4, 4, 'S')"
                        .replace("'S'", "'" + secret + "'"),
                table);
        shop.commit("update %1$s set old = 10, id = 20 where old = 1; update %1$s set id = 2 where old = 10", table);
        shop.commit("update %1$s set id = 30 where old = 3; delete from %1$s where old = 4", table);
        shop.commit("alter table %s drop constraint " + table.name() + "_pkey, add primary key (id)", table);
        shop.commit("update %s set old = 11, v = null where id = 2", table);

        for (int id : List.of(2, 30, 4)) {
            shop.erase(table, id, "\"columns\": [\"v\"]").ok();
        }

        assertNowhereInTidemark();
        assertThat(history(table)).contains("other");
    }

    @Test
    void erasesAValueThatWasTheKeyAndStillFindsThoseEntriesAfterwards() {
        var table = db.createTable("mail text primary key, id int not null, v text");
        db.execute("create unique index " + table.name() + "_id on " + table.sql() + " (id)");
        api.track(table);
        shop.commit("insert into %s values ('" + secret + "@', 1, '" + secret + "')", table);
        api.track(table, "{\"key\": \"" + table.name() + "_id\"}");
        shop.commit("delete from %s", table);

        shop.erase(table, 1, "\"columns\": [\"mail\"]").ok();
        assertThat(history(table)).doesNotContain(secret + "@").contains(secret);
        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();

        assertNowhereInTidemark();
    }

    @Test
    void reachesEntriesFromWhenTheTableHadNoKey() {
        var table = shop.tracked("id int, v text");
        shop.commit("insert into %s values (null, '" + secret + "'), (2, 'other')", table);
        shop.commit("update %1$s set id = 5 where id is null; update %1$s set id = 1, v = '' where id = 5", table);
        shop.commit("insert into %s values (5, 'later')", table);
        shop.erase(table, 1, "\"columns\": [\"v\"]").assertProblem(422, "key_required");
        shop.commit("alter table %s add primary key (id)", table);

        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();

        assertNowhereInTidemark();
        assertThat(history(table)).contains("other", "later");
    }

    @Test
    void saysSoWhereNothingLinksTheRowToItsEarlierKeyAndTakesThatKey() {
        var table = shop.tracked("old int primary key, v text");
        shop.commit("insert into %s values (7, '" + secret + "')", table);
        shop.commit("alter table %s drop old, add id serial primary key", table);
        shop.commit("insert into %s (v) values ('new')", table);

        shop.erase(table, 2, "\"columns\": [\"v\"]").ok();
        assertThat(shop.erase(table, 1, "\"columns\": [\"v\"]")
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("incomplete", "the key (old)");
        assertThat(api.post("/v1/erasures", json("{'table':'" + table + "','key':{'old':7},'columns':['v']}"))
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("later key");

        assertNowhereInTidemark();
    }

    @Test
    void namesTheOtherKeyOfWhatMayBeAMoveBetweenPartitionsAndErasesNothingOfIt() {
        var table = partitioned("id int primary key, v text", "id");
        shop.commit("insert into %s values (1, '" + secret + "')", table);
        shop.commit("delete from %1$s; insert into %1$s values (11, '" + secret + "')", table);

        assertThat(shop.erase(table, 1, "\"columns\": [\"v\"]")
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("{\"id\":11}");
        assertThat(erasedKeys(table)).containsExactly("{\"id\":1}");
        shop.erase(table, 11, "\"columns\": [\"v\"]").ok();

        assertNowhereInTidemark();
    }

    @Test
    void sparesTheRowThatHasTheKeyValueAfterARewriteAndTakesTheEarlierValueWithAVersion() {
        for (var rewrite : List.of(
                "alter table %1$s alter id type int using id + 1",
                "alter table %1$s alter id set default 0; alter table %1$s alter id type int using id + 1",
                "alter table %1$s alter id type bigint using id::bigint + 1",
                "select tidemark.remove_event_triggers(); alter table %1$s alter id type int using id + 1;"
                        + "select tidemark.add_event_triggers()")) {
            var table = shop.tracked("id int primary key, v text");
            shop.commit("insert into %s values (1, '" + secret + "'), (2, 'other')", table);
            long version = shop.commit(rewrite, table);
            shop.commit("update %1$s set v = null where id = 2; insert into %1$s values (9, 'new')", table);

            assertThat(shop.erase(table, 2, "\"columns\": [\"v\"]")
                            .assertProblem(409, "conflict")
                            .detail())
                    .contains("\"keyBeforeVersion\": " + version);
            assertThat(shop.erase(table, 1, "\"columns\": [\"v\"], \"keyBeforeVersion\": " + version)
                            .assertProblem(409, "conflict")
                            .detail())
                    .contains("later key");
            shop.erase(table, 9, "\"columns\": [\"v\"]").ok();

            assertNowhereInTidemark();
            assertThat(history(table)).contains("other");
        }
    }

    @Test
    void saysSoWhereAKeysEnumLabelWasRenamed() {
        var type = TestDatabase.uniqueName("kind");
        db.execute("create type " + type + " as enum ('a')");
        var table = shop.tracked("id " + type + " primary key, v text");
        shop.commit("insert into %s values ('a', 'old')", table);
        db.execute("alter type " + type + " rename value 'a' to 'b'");

        assertThat(shop.erase(table, "\"b\"", "\"columns\": [\"v\"]")
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("keyBeforeVersion");
    }

    @Test
    void reachesAcrossRewritesThatLeaveKeyValuesAlone() {
        var table = shop.tracked("id int primary key, v text, n int");
        shop.commit("insert into %s values (1, '" + secret + "')", table);
        for (var change : List.of(
                "alter n type int using n + 1",
                "add r float8 default random()",
                "alter id type smallint",
                "ALTER COLUMN \"id\" TYPE bigint USING \"id\"::bigint")) {
            shop.commit("alter table %s " + change, table);
        }

        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();

        assertNowhereInTidemark();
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
    void sparesARowThatSharesTheRestOfTheKeyAndDoubtsNoInsertIntoTheSamePartition() {
        var table = partitioned("id int, tenant int, v text, primary key (id, tenant)", "tenant");
        shop.commit("insert into %s values (1, 0, 'a'), (2, 0, 'b')", table);
        shop.commit("delete from %1$s where id = 1; insert into %1$s values (1, 11, 'of another tenant')", table);
        shop.commit("delete from %1$s where id = 2; insert into %1$s values (3, 0, 'b')", table);

        shop.erase(table, "1, \"tenant\": 0", "\"columns\": [\"v\"]").assertProblem(409, "conflict");
        shop.erase(table, "2, \"tenant\": 0", "\"columns\": [\"v\"]").ok();

        assertThat(erasedKeys(table)).containsExactly("{\"id\":1,\"tenant\":0}", "{\"id\":2,\"tenant\":0}");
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

    private TableName partitioned(String columns, String by) {
        var table = new TableName("public", TestDatabase.uniqueName("p"));
        db.execute("""
                create table %1$s (%2$s) partition by range (%3$s);
                create table %1$s_0 partition of %1$s for values from (0) to (10);
                create table %1$s_1 partition of %1$s default""".formatted(table, columns, by));
        api.track(table);
        return table;
    }

    private List<String> erasedKeys(TableName table) {
        return api.get("/v1/changes", "table", table).items().stream()
                .filter(entry -> entry.has("erased"))
                .map(entry -> entry.get("key").toString())
                .distinct()
                .toList();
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
