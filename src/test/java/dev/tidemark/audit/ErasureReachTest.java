package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which entries an erasure takes for the row's, when keys and tables have changed. */
@QuarkusTest
class ErasureReachTest extends ErasureFixture {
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
}
