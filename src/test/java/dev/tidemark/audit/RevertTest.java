package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RevertTest extends ShopFixture {
    @Test
    void previewsThenUndoesAsANewTransactionOfTheCaller() {
        var table = shop.tracked(
                "id bigint generated always as identity primary key, v text, j jsonb, size int generated always as (length(v)) stored");
        shop.commit("insert into %s (v, j) values ('a', '{\"n\": 1}'), ('b', null)", table);
        var before = shop.stored(table);
        long version = shop.commit(
                "update %1$s set v = 'long' where id = 1; delete from %1$s where id = 2; insert into %1$s (v) values ('c')",
                table);
        var after = shop.stored(table);

        var preview = revert(version, "dryRun", true).ok();
        assertThat(preview.get("changes"))
                .map(change -> change.get("op").asText())
                .containsExactly("delete", "insert", "update");
        assertThat(preview.at("/changes/2/after/v").asText()).isEqualTo("a");
        assertThat(preview.get("version").isNull()).isTrue();
        assertThat(shop.stored(table)).isEqualTo(after);

        var done = api.withNewKey("{\"name\": \"olga\", \"role\": \"admin\"}")
                .post("/v1/transactions/" + version + "/revert", null)
                .ok();
        assertThat(shop.stored(table)).isEqualTo(before);
        var logged = api.get("/v1/transactions/" + done.get("version")).ok();
        assertThat(logged.get("actor").asText()).isEqualTo("olga");
        assertThat(logged.at("/context/revertOf").asLong()).isEqualTo(version);

        revert(version).assertProblem(409, "conflict");
        revert(done.get("version").asLong()).ok();
        assertThat(shop.stored(table)).isEqualTo(after);
    }

    @Test
    void undoesCascadesKeyChangesCyclesAndSwaps() {
        var parents = shop.tracked("id int primary key, code text unique, boss int");
        var children = shop.tracked(
                "id int primary key, parent int references " + parents.sql() + " on delete cascade on update cascade");
        var parts =
                shop.tracked("id int primary key references " + parents.sql() + " on delete cascade on update cascade");
        db.execute(
                "alter table %1$s add foreign key (boss) references %1$s on delete set null".formatted(parents.sql()));
        shop.commit("""
                insert into %1$s values (1, 'a', null), (2, 'b', 1), (3, 'c', 2);
                insert into %2$s values (10, 1), (11, 1), (12, 3); insert into %3$s values (1), (3)""", parents, children, parts);
        var before = List.of(shop.stored(parents), shop.stored(children), shop.stored(parts));

        for (var sql : List.of(
                "delete from %1$s where id = 1",
                "delete from %1$s",
                "update %1$s set id = 30 where id = 3",
                "insert into %1$s values (4, 'd', null), (5, 'e', 4); update %1$s set boss = 5 where id = 4; insert into %2$s values (13, 5)",
                "update %1$s set code = 'x' where id = 1; update %1$s set code = 'a' where id = 2; update %1$s set code = 'b' where id = 1")) {
            revert(shop.commit(sql, parents, children)).ok();

            assertThat(List.of(shop.stored(parents), shop.stored(children), shop.stored(parts)))
                    .as(sql)
                    .isEqualTo(before);
        }
    }

    @Test
    void keepsLaterChangesToOtherColumnsAndNamesRowsWhoseValuesChanged() {
        var table = shop.tracked("id int primary key, a int, b int");
        shop.commit("insert into %s values (1, 0, 0), (2, 0, 0)", table);
        long first = shop.commit("update %s set a = 1", table);
        long second = shop.commit("update %s set a = 2 where id = 2", table);
        shop.commit("alter table %1$s rename a to c; update %1$s set b = 7", table);

        var refusal = revert(first).assertProblem(409, "conflict");
        assertThat(refusal.detail()).contains(table + " {\"id\":2}");
        assertThat(refusal.json().get("conflicts"))
                .containsExactly(json("{'table':'" + table + "','key':{'id':2},'reason':'changed','columns':['c']}"));

        revert(second).ok();
        revert(first).ok();
        assertThat(shop.stored(table)).containsExactly(json("{'id':1,'c':0,'b':7}"), json("{'id':2,'c':0,'b':7}"));
    }

    @Test
    void neverCascadesIntoRowsThatCameLater() {
        var parents = shop.tracked("id int primary key");
        var children =
                db.createTable("id int primary key, parent int references " + parents.sql() + " on delete cascade");
        long version = shop.commit("insert into %s values (1), (2)", parents);
        db.insert(children, 1, 1);

        assertThat(revert(version).assertProblem(409, "conflict").detail()).contains(children.name());
        assertThat(shop.stored(parents)).hasSize(2);
        assertThat(shop.stored(children)).hasSize(1);
    }

    @Test
    void neverCutsLooseRowsThatCameLater() {
        var parents = shop.tracked("id int primary key, code text unique");
        var children = shop.tracked(
                "id int primary key, code text references " + parents.sql() + " (code) on update set null");
        shop.commit("insert into %s values (1, 'a'); insert into %s values (1, 'a')", parents, children);
        long version = shop.commit("update %s set code = 'b'", parents);
        db.insert(children, 2, "b");

        assertThat(revert(version).assertProblem(409, "conflict").detail()).contains(children.name());

        shop.commit("delete from %s where id = 2", children);
        revert(version).ok();
        assertThat(shop.stored(children)).containsExactly(json("{'id':1,'code':'a'}"));
    }

    @Test
    void bringsBackAJsonNullAndSqlNullEachAsItWas() {
        var table = shop.tracked("id int primary key, required jsonb not null, optional jsonb");
        shop.commit(
                "insert into %s values (1, 'null', null), (2, '\"null\"', 'null'), (3, '{\"a\": [1.50]}', '3')", table);
        var asText = "select t::text from " + table.sql() + " t order by id";
        var before = db.strings(asText);

        for (var sql : List.of("delete from %s", "update %s set required = '0', optional = '0'")) {
            revert(shop.commit(sql, table)).ok();
            assertThat(db.strings(asText)).isEqualTo(before);
        }
    }

    @Test
    void bringsBackValuesThatTheirJsonDoesNotSpellExactly() {
        var pair = TestDatabase.uniqueName("pair");
        db.execute("create type " + pair + " as (doc jsonb, spans interval[], price money)");
        var table = shop.tracked("id int primary key, n int, "
                + "a int[], b json, c jsonb, d jsonb[], e json[], f %1$s, g %1$s[], h timestamptz[], i float8[], j text[]"
                        .formatted(pair));
        var asText = "select t::text from " + table.sql() + " t order by id";
        var numbers = List.of("1", "-1", "2");
        var documents = List.of(
                "null",
                " null",
                "\"null\"",
                "{\"a\":1,\"a\":2}",
                "{\"a\": 1,\n \"b\":[ ]}",
                "[1,null]",
                "[1, null]",
                "1.50",
                "\"\\\"\\\\ud800\\\"\"",
                "\"é \\\\\"");
        Fuzz.run(12, random -> {
            Supplier<String> document = () -> maybe(random, documents) + "::json";
            Supplier<String> composite = () -> "row(%s::jsonb, %s, '-1234.5')::%s"
                    .formatted(
                            document.get(),
                            array(random, () -> maybe(random, List.of("-1 day -2:00", "-1 mon 3 sec")) + "::interval"),
                            pair);
            Supplier<String> values = () -> String.join(
                    ", ",
                    array(random, () -> maybe(random, numbers) + "::int"),
                    document.get(),
                    document.get() + "::jsonb",
                    array(random, () -> document.get() + "::jsonb"),
                    array(random, document),
                    composite.get(),
                    array(random, composite),
                    array(random, () -> maybe(random, List.of("2027-01-02 03:04:05.6Z", "infinity")) + "::timestamptz"),
                    array(random, () -> maybe(random, List.of("-0", "NaN", "1e-320")) + "::float8"),
                    array(random, () -> maybe(random, List.of("NULL", "", "[", "a \"b\\")) + "::text"));
            Supplier<String> update = () -> "update %1$s set (a, b, c, d, e, f, g, h, i, j) = (" + values.get() + ");";
            Supplier<String> insert =
                    () -> "insert into %1$s values (" + random.nextInt() + ", 0, " + values.get() + ");";
            var settings = "set local intervalstyle = sql_standard; set local timezone = 'Asia/Kolkata';";
            shop.commit("delete from %1$s;" + insert.get() + insert.get(), table);
            var before = db.strings(asText);

            for (var sql : List.of(
                    update.get(),
                    "delete from %1$s",
                    "update %1$s set n = 1;" + update.get() + "update %1$s set id = id # 1;" + update.get(),
                    "with gone as (delete from %1$s returning id) insert into %1$s select id, 0, " + values.get()
                            + " from gone")) {
                revert(shop.commit(settings + sql, table)).ok();

                assertThat(db.strings(asText)).as(sql).isEqualTo(before);
            }
        });
    }

    @Test
    void refusesALaterChangeThatOnlyTheTextShowsUntilThatIsReverted() {
        var table = shop.tracked("id int primary key, doc json, bin jsonb, list int[], n int");
        var asText = "select t::text from " + table.sql() + " t";
        for (var pair : List.of(
                List.of("doc", "'[1,2]'", "'[1, 2]'"),
                List.of("doc", "'[1,  2]'", "'[1, 2]'"),
                List.of("bin", "null", "'null'"),
                List.of("bin", "'null'", "null"),
                List.of("list", "'[0:0]={1}'", "'{1}'"))) {
            shop.commit("delete from %1$s; insert into %1$s values (1, '0', '0', '{}', 0)", table);
            var start = db.strings(asText);
            long version = shop.commit("update %s set " + pair.get(0) + " = " + pair.get(1), table);
            long later = shop.commit("update %s set " + pair.get(0) + " = " + pair.get(2), table);

            assertThat(revert(version).assertProblem(409, "conflict").body()).contains('"' + pair.get(0) + '"');

            revert(later).ok();
            revert(version).ok();
            assertThat(db.strings(asText)).isEqualTo(start);
        }
        long updated = shop.commit("update %s set doc = '[ 1]'", table);
        shop.commit("update %s set list = '[0:0]={1}', n = 1", table);
        revert(updated).ok();
        long inserted = shop.commit("insert into %s (id) values (2)", table);
        shop.commit("update %s set bin = 'null' where id = 2", table);
        revert(inserted).assertProblem(409, "conflict");
    }

    @Test
    void refusesSuchAChangeThatCommitsWhileTheRevertWaitsForTheRow() {
        var table = shop.tracked("id int primary key, doc jsonb");
        shop.commit("insert into %s values (1, '0')", table);
        long version = shop.commit("update %s set doc = null", table);

        try (var open = db.begin()) {
            open.execute("update " + table.sql() + " set doc = 'null'");
            var answer = CompletableFuture.supplyAsync(() -> revert(version));
            await().until(() -> db.number(
                            "select count(*) from pg_stat_activity where wait_event_type = 'Lock' and strpos(query, ?) > 0",
                            table.name())
                    > 0);
            open.commit();

            answer.join().assertProblem(409, "conflict");
        }
        assertThat(db.strings("select doc::text from " + table.sql())).containsExactly("null");
    }

    @Test
    void keepsOldTextOnlyWhereItIsNeededAndRefusesWhereItCannotServe() {
        var table = shop.tracked("id int[] primary key, doc json, binary_doc jsonb, list int[]");
        shop.commit("insert into %s values ('{1}', '{\"a\":1}', '{\"a\": 1}', '[0:0]={1}')", table);
        shop.commit("update %s set doc = '[ ]', binary_doc = '2'", table);
        shop.commit("update %s set doc = ('[ \"' || repeat('x', 5000000) || '\"]')::json, list = '{1}'", table);
        assertThat(db.strings(
                        "select convert_from(detail, 'UTF8') from tidemark.log join tidemark.changes c using (version, position)"
                                + " where c.table = ? and c.op = 'update' order by version",
                        table.toString()))
                .containsExactly(null, "{\"beforeText\":{\"doc\":\"[ ]\",\"list\":\"[0:0]={1}\"}}");

        assertThat(revert(shop.commit("update %s set doc = null", table))
                        .assertProblem(409, "conflict")
                        .detail())
                .contains(table + ".doc", "too large");
        shop.commit("update %s set id = '[0:0]={2}'", table);
        assertThat(revert(shop.commit("delete from %s", table))
                        .assertProblem(409, "conflict")
                        .detail())
                .contains(table + ".id", "key");
    }

    @Test
    void neverOverwritesALaterChangeToAValueThatWasChangedAndChangedBack() {
        var table = shop.tracked("id int primary key, v int");
        shop.commit("insert into %s values (1, 0)", table);
        long version = shop.commit("update %1$s set v = 1; update %1$s set v = 0", table);
        shop.commit("update %s set v = 2", table);

        revert(version).assertProblem(409, "conflict");
    }

    @Test
    void refusesToMakeUpAnExcludedValueButLetsPostgresComputeOne() {
        var table = db.createTable(
                "id int primary key, v text, n int generated always as identity, size int generated always as (length(v)) stored");
        api.track(table, "{\"excludeColumns\": [\"size\"]}");
        shop.commit("insert into %s values (1, 'a')", table);
        revert(shop.commit("delete from %s", table)).ok();
        assertThat(shop.stored(table)).containsExactly(json("{'id':1,'v':'a','n':1,'size':1}"));

        long beforeExclusion = shop.commit("delete from %s", table);
        api.track(table, "{\"excludeColumns\": [\"v\"]}");
        revert(beforeExclusion).assertProblem(409, "conflict");

        api.track(table, "{\"excludeColumns\": [\"n\"]}");
        shop.commit("insert into %s values (2, 'b')", table);
        revert(shop.commit("delete from %s", table)).assertProblem(409, "conflict");
        assertThat(shop.stored(table)).isEmpty();
    }

    @Test
    void leavesATotalThatATriggerKeepsAsItWas() {
        var orders = shop.tracked("id int primary key, total int");
        var lines = shop.tracked("id int primary key, amount int");
        db.execute("""
                create function %1$s() returns trigger language plpgsql as $$ begin
                  update %1$s set total = total + coalesce(new.amount, 0) - coalesce(old.amount, 0); return null; end $$;
                create trigger zz after insert or delete on %2$s for each row execute function %1$s();
                insert into %1$s values (1, 0)""".formatted(orders.sql(), lines.sql()));

        revert(shop.commit("insert into %s values (1, 5), (2, 6)", lines)).ok();

        assertThat(shop.stored(orders)).containsExactly(json("{'id':1,'total':0}"));
    }

    @Test
    void refusesWhenTheLogLacksValues() {
        for (var options : List.of("{\"capture\": \"keys\"}", "{\"excludeColumns\": [\"v\"]}")) {
            var table = db.createTable("id int primary key, v text");
            db.insert(table, 1, "a");
            api.track(table, options);
            revert(shop.commit("delete from %s", table)).assertProblem(409, "conflict");
        }
        var table = shop.tracked("id int primary key, v text");
        long deleted = shop.commit("insert into %1$s values (1, 'a'); delete from %1$s", table);
        shop.erase(table, 1, "\"columns\": [\"v\"]").ok();
        assertThat(revert(deleted).assertProblem(409, "conflict").detail()).contains("erased");
        revert(shop.commit("truncate %s", table)).assertProblem(409, "conflict");
        revert(shop.commit("insert into %s values (1)", shop.tracked("v int"))).assertProblem(422, "key_required");
        revert(Long.MAX_VALUE).assertProblem(404, "not_found");
    }

    @Test // G4
    void refusesATransactionThatIsPartlyPurged() {
        var kept = shop.tracked("id int primary key");
        var purged = shop.tracked("id int primary key");
        long whole = shop.commit("insert into %s values (1)", kept);
        long partial = shop.commit("insert into %s values (2); insert into %s values (2)", kept, purged);
        api.delete("/v1/tables/" + purged, "purge", true);

        revert(partial).assertProblem(410, "history_incomplete");
        assertThat(api.get("/v1/transactions/" + partial).ok().get("gaps")).isNotEmpty();
        revert(whole).ok();
    }

    /** One of the texts as an SQL literal, or NULL. */
    private static String maybe(Random random, List<String> texts) {
        return random.nextInt(6) == 0 ? "null" : "'" + Fuzz.pick(random, texts) + "'";
    }

    private static String array(Random random, Supplier<String> element) {
        return switch (random.nextInt(4)) {
            case 0 -> "array[%s, %s]".formatted(element.get(), element.get());
            case 1 -> "array[[%s], [%s]]".formatted(element.get(), element.get());
            case 2 -> "array_fill(%s, '{2}', '{%d}')".formatted(element.get(), random.nextInt(4) - 1);
            default -> "array_fill(%s, '{1,2}', '{1,0}')".formatted(element.get());
        };
    }

    private TestResponse revert(long version, Object... params) {
        return api.post("/v1/transactions/" + version + "/revert", null, params);
    }
}
