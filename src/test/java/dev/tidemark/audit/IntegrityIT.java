package dev.tidemark.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs on a database of its own, which it tampers with as a superuser would and then puts right again. */
class IntegrityIT {
    private static final List<String> TAMPERED_TABLES = List.of(
            "log",
            "commit",
            "shape",
            "admin_event",
            "horizon",
            "chain",
            "chain_segment",
            "chain_salt",
            "chain_redaction",
            "tally",
            "tally_progress");

    private static TestDatabase db;
    private static ServiceProcess service;
    private static TestApi api;
    private static Shop shop;
    private static TableName people;
    private static long inserted;
    private static long updated;
    private static long deleted;
    private static long altered;
    private static JsonNode digest;

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        // Scheduled work would purge or tally by what is tampered with, and could take a purge away from the admin.
        service = ServiceProcess.start(db, Map.of("QUARKUS_SCHEDULER_ENABLED", "false"));
        api = service.api();
        shop = new Shop(db, api);
        people = shop.tracked("id int primary key, email text, city text");
        inserted = shop.commit("insert into %s values (1, 'ann@x', 'Oslo'), (2, 'bob@x', 'Rome')", people);
        updated = shop.commit("""
                set local tidemark.actor = 'ann'; set local tidemark.context = '{"a": [1, "é"]}';
                update %s set city = 'Bern' where id = 1""", people);
        deleted = shop.commit("delete from %s where id = 2", people);
        altered = shop.commit("alter table %s add note text", people);
        digest = digest();
    }

    @AfterAll
    static void stop() {
        service.close();
        db.close();
    }

    @Test
    void anEditOfAnyColumnOfAnEntryShows() {
        var columns = db.query("""
                select column_name, udt_name from information_schema.columns
                 where table_schema = 'tidemark' and table_name = 'log'""");
        assertThat(columns).hasSizeGreaterThan(19);
        for (var column : columns) {
            var name = column.get("column_name");
            var value = switch (column.get("udt_name").toString()) {
                case "int8", "int4" -> name + " + 1000";
                case "timestamptz" -> name + " + interval '1 microsecond'";
                case "uuid" -> "gen_random_uuid()";
                // It only says how the images are stored, so an edit counts if it changes what they read as.
                case "jsonb" -> "'{\"after\": []}'";
                case "char" -> "'D'";
                default -> "'[\"x\"]'";
            };
            assertCaught(
                    "update tidemark.log set " + name + " = " + value + " where version = " + updated,
                    name.equals("version") ? null : updated);
        }
    }

    @Test
    void removalsInsertionsAndEditsAroundTheLogShow() {
        var copy = "insert into tidemark.log (version, position, committed_at, table_id, shape_id, op) "
                + "select %s, 9, committed_at, table_id, shape_id, 'T' from tidemark.log where version = " + deleted;
        assertCaught("delete from tidemark.log where version = " + updated, updated);
        assertCaught("delete from tidemark.log where version = " + deleted, deleted);
        assertCaught("delete from tidemark.log where version = " + altered, altered);
        assertCaught(copy.formatted("version"), deleted);
        assertCaught(copy.formatted("-1"), -1L);
        assertCaught(copy.formatted("999999"), 999_999L);
        assertCaught("update tidemark.commit set sealed_at = now() where version = " + updated, updated);
        assertCaught("delete from tidemark.commit where version = " + updated, updated);
        assertCaught("update tidemark.shape set body = jsonb_set(body, '{name}', '\"other\"') where id = 1", null);
        assertCaught(
                "insert into tidemark.shape (table_id, version, position, body) select table_id, 2, 0, body from tidemark.shape where id = 1",
                2L);
        assertCaught("update tidemark.admin_event set actor = 'mallory' where id = 1", null);
        assertCaught("delete from tidemark.admin_event where id = 1", null);
        assertCaught("insert into tidemark.horizon values (1, " + inserted + ", now())", null);
        assertCaught("delete from tidemark.chain where link = 2", null);
        assertCaught("update tidemark.chain set body = 'null' where kind = 'block'", null);
    }

    @Test
    void aFalseTallyShowsBecauseItWouldHideDeletedRowsFromPastStates() {
        var table = shop.tracked("id int primary key, v int");
        shop.commit("insert into %s select generate_series(1, 1000)", table);
        shop.commit("update %s set v = 1", table);
        shop.commit("delete from %s", table);

        for (var tampering : List.of(
                "delete from tidemark.tally where op = 'D'",
                "delete from tidemark.tally",
                "update tidemark.tally set entries = 1",
                "update tidemark.tally set changed = '{}'",
                "update tidemark.tally set last_position = 1",
                "update tidemark.tally set last_version = first_version - 1",
                "update tidemark.tally_progress set version = 0")) {
            tampered(
                    tampering,
                    () -> assertThat(verify(digest).get("problem").asText())
                            .as(tampering)
                            .contains("tally"));
        }
    }

    @Test
    void aRecomputedChainPassesAloneButNotAgainstTheDigest() {
        var table = shop.tracked("id int primary key, v text");
        long version = shop.commit("insert into %s values (1, 'true')", table);
        var kept = digest();
        tampered("""
                update tidemark.log set after = '{"id":1,"v":"forged"}' where version = %d;
                delete from tidemark.chain where link >= (select min(link) from tidemark.chain where kind = 'block' and ref >= %1$d)
                """.formatted(version), () -> {
            assertThat(verify(null).get("intact").asBoolean()).isTrue();
            assertThat(verify(kept).get("intact").asBoolean()).isFalse();
        });
    }

    @Test
    void staysVerifiableThroughRetentionAndReportsIt() throws IOException {
        var brief = shop.tracked("id int primary key, v text");
        var lasting = shop.tracked("id int primary key");
        shop.commit("insert into %s select generate_series(1, 5000); insert into %s values (1)", brief, lasting);
        long old = shop.commit("alter table %1$s add w int; update %1$s set v = 'a' where id = 1", brief);
        // Later commits get times an hour ahead, so that the shortest retention ends between these two.
        db.execute("update tidemark.time_floor set at = now() + interval '1 hour'");
        long recent = shop.commit("update %s set v = 'b' where id <= 2", brief);
        var kept = digest();
        api.track(brief, "{\"retention\": \"PT0.001S\"}");
        api.post("/v1/retention/run", null).ok();
        shop.erase(brief, 2, "\"columns\": [\"v\"]").ok();

        assertThat(db.number(
                        "select count(*) from tidemark.log where version <= ? and op = 'U' and version >= ?", old, old))
                .isZero();
        var verdict = verify(kept);
        assertThat(verdict.get("intact").asBoolean()).as("%s", verdict).isTrue();
        assertThat(verdict.get("purges"))
                .map(purge -> purge.get("table").asText() + purge.get("toVersion"))
                .containsExactly(brief.toString() + old);
        assertThat(verdict.at("/purges/0/actor").asText()).isEqualTo("admin");
        assertThat(new IndependentVerifier(db).verify(kept.get("digest").asText()))
                .isEqualTo(verdict.get("entries").asInt());
        assertCaught("delete from tidemark.log where position = 0 and version = " + recent, recent);

        api.delete("/v1/tables/" + brief, "purge", true);
        assertThat(verify(kept).get("intact").asBoolean()).isTrue();
        assertThat(api.get("/v1/integrity/removals").items())
                .containsAll(verify(kept).get("purges"));
    }

    @Test
    void anErasureLeavesNothingToGuessFromAndHidesNothingElse() throws IOException {
        var table = shop.tracked("id int primary key, pin int, city text");
        long first = shop.commit("insert into %s values (1, 4711, 'Oslo'), (2, 1234, 'Rome')", table);
        long second = shop.commit("update %1$s set pin = 4712 where id = 1; delete from %1$s where id = 1", table);
        var kept = digest();
        var seed = "select seed from tidemark.chain_segment where last_version = " + second;
        byte[] entrySalt =
                IndependentVerifier.salt(db.list(seed, row -> row.getBytes(1)).get(0), null, entriesBefore(first));
        byte[] pinSalt = IndependentVerifier.salt(entrySalt, null, 4);

        var erasure = shop.erase(table, 1, "\"columns\": [\"pin\"]").ok();

        assertThat(db.list(
                        "select commitment from tidemark.chain_redaction where version = ?",
                        row -> row.getBytes(1),
                        first))
                .containsExactly(IndependentVerifier.sha256(
                        pinSalt, "\0%s\0\0".formatted(4711).getBytes(UTF_8)));
        assertThat(db.string(seed)).isNull();
        assertThat(db.strings(
                                "select salts from tidemark.chain_segment union all select salts from tidemark.chain_salt")
                        .toString())
                .doesNotContain(
                        HexFormat.of().formatHex(entrySalt), HexFormat.of().formatHex(pinSalt));
        assertThat(verify(kept).get("erasures")).map(found -> found.get("id")).containsExactly(erasure.get("id"));
        var edit =
                "update tidemark.log set after = replace(convert_from(after, 'UTF8'), '%s', '%s')::bytea where version = "
                        + first;
        assertCaught(edit.formatted("Oslo", "Bern"), first);
        assertCaught(edit.formatted("\"Oslo\"", "null"), first);
        assertCaught(edit.formatted("null", "9999"), first);
        assertCaught("update tidemark.log set erased = null where version = " + first, first);
        assertCaught("""
                insert into tidemark.chain_redaction select version, 1, field, link, commitment from tidemark.chain_redaction
                 where version = %d""".formatted(first), null);

        shop.erase(table, 1, "\"allColumns\": true, \"eraseKey\": true").ok();
        var verdict = verify(kept);
        assertThat(verdict.get("intact").asBoolean()).as("%s", verdict).isTrue();
        assertThat(new IndependentVerifier(db).verify(kept.get("digest").asText()))
                .isEqualTo(verdict.get("entries").asInt());
    }

    @Test
    void staysVerifiableAfterAPersonIsForgotten() throws IOException {
        var people = shop.tracked("id int primary key, email text");
        var orders = shop.tracked("id int primary key, address text, buyer int references " + people);
        String asCyd = "select set_config('tidemark.actor', 'cyd', true);";
        shop.commit(asCyd + "insert into %s values (1, 'cyd@example.com'), (2, 'bo@example.com')", people);
        shop.commit("insert into %s select n, 'Oak Street', 1 + n %% 2 from generate_series(1, 300) n", orders);
        shop.commit(asCyd + "alter table %1$s add paid boolean; update %1$s set paid = true where id <= 4", orders);
        var kept = digest();
        var request = Shop.json(
                "{'table': '%s', 'key': {'id': 1}, 'columns': ['email'], 'actor': 'cyd', 'related': {'%s': ['address']}}"
                        .formatted(people, orders));

        api.post("/v1/erasures", request, "dryRun", true).ok();
        assertThat(verify(kept).get("erasures")).isEmpty();
        var erasure = api.post("/v1/erasures", request).ok();

        var verdict = verify(kept);
        assertThat(verdict.get("intact").asBoolean()).as("%s", verdict).isTrue();
        assertThat(verdict.get("erasures").findValues("id"))
                .hasSize(3)
                .isEqualTo(erasure.get("tables").findValues("id"));
        assertThat(erasure.get("entries").asInt()).isEqualTo(2 + 150 + 1 + 4);
        assertThat(new IndependentVerifier(db).verify(kept.get("digest").asText()))
                .isEqualTo(verdict.get("entries").asInt());
    }

    @Test
    void coversTheNamesOfChangedSecretColumnsThroughAnErasure() throws IOException {
        var table = shop.tracked("id int primary key, login text, password text");
        shop.commit("insert into %s values (1, 'dee', 'one')", table);
        long version = shop.commit("update %s set login = 'eve', password = 'two'", table);
        var kept = digest();

        shop.erase(table, 1, "\"columns\": [\"login\"]").ok();

        assertThat(verify(kept).get("entries").asInt())
                .isEqualTo(new IndependentVerifier(db).verify(kept.get("digest").asText()));
        assertCaught("update tidemark.log set changed = '[]' where version = " + version, version);
    }

    @Test
    void anErasureHidesWhetherItsColumnChangedButNotWhetherOthersDid() throws IOException {
        for (var capture : List.of("rows", "keys")) {
            var table = db.createTable("id int primary key, secret json, kept json, same int");
            db.execute("insert into " + table.sql() + " values (1, ' 1', ' 1', 0)");
            api.track(table, "{\"capture\": \"" + capture + "\"}");
            long version = shop.commit("update %s set secret = '2', kept = '2'", table);
            var kept = digest();
            var edit = "update tidemark.log set %s = convert_to('%s', 'UTF8') where version = " + version;
            assertCaught(edit.formatted("changed", "[\"kept\"]"), version);

            shop.erase(table, 1, "\"columns\": [\"secret\"]").ok();

            assertThat(verify(kept).get("entries").asInt())
                    .isEqualTo(new IndependentVerifier(db)
                            .verify(kept.get("digest").asText()));
            for (var changed : List.of("[]", "[\"secret\",\"kept\"]", "[\"kept\",\"same\"]")) {
                assertCaught(edit.formatted("changed", changed), version);
            }
            for (var texts : List.of("\"kept\":\"  1\"", "\"secret\":\"3\",\"kept\":\" 1\"")) {
                assertCaught(edit.formatted("detail", "{\"beforeText\":{" + texts + "}}"), version);
            }
        }
    }

    @Test
    void coversAnAdminEventThatCommitsAfterALaterOne() {
        try (var slow = db.begin()) {
            slow.execute("insert into tidemark.admin_event (actor, action, subject) values ('slow', 'a', 'b')");
            api.withNewKey("{\"role\": \"auditor\"}")
                    .get("/v1/integrity/digest")
                    .ok();
            slow.commit();
        }
        digest();

        assertCaught("delete from tidemark.admin_event where actor = 'slow'", null);
    }

    @Test
    void reportsProgressAndRefusesAMalformedDigest() {
        var lines = api.withHeader("Accept", "application/x-ndjson")
                .post("/v1/integrity/verify", digest)
                .body()
                .lines()
                .map(TestJson::parse)
                .toList();

        assertThat(lines.get(0).has("progress")).isTrue();
        assertThat(lines.get(lines.size() - 1).at("/result/intact").asBoolean()).isTrue();
        api.post("/v1/integrity/verify", "{\"digest\": \"abc\"}").assertProblem(400, "invalid_request");
        assertThat(verify(Shop.json("{'digest':'9999-" + "0".repeat(64) + "'}"))
                        .get("intact")
                        .asBoolean())
                .isFalse();
    }

    /** The index of a version's first entry in its segment. */
    private static int entriesBefore(long version) {
        return (int) db.number("""
                select count(*) from tidemark.log
                 where version < ? and version > (select max(ref) from tidemark.chain where kind = 'block' and ref < ?)
                   and table_id = (select min(table_id) from tidemark.log where version = ?)""", version, version, version);
    }

    private static void assertCaught(String tampering, Long firstBadVersion) {
        digest();
        tampered(tampering, () -> {
            var verdict = verify(digest);
            assertThat(verdict.get("intact").asBoolean()).as(tampering).isFalse();
            if (firstBadVersion != null) {
                assertThat(verdict.get("firstBadVersion").asLong())
                        .as("%s: %s", tampering, verdict)
                        .isEqualTo(firstBadVersion);
            }
        });
    }

    private static void tampered(String tampering, Runnable check) {
        assertThat(verify(digest).get("problem").asText(null)).isNull();
        db.execute(forEachTable("create table tidemark.saved_%1$s as table tidemark.%1$s;"));
        try {
            db.execute(tampering);
            check.run();
        } finally {
            db.execute(forEachTable("""
                    delete from tidemark.%1$s; insert into tidemark.%1$s overriding system value table tidemark.saved_%1$s;
                    drop table tidemark.saved_%1$s;"""));
        }
    }

    private static String forEachTable(String sql) {
        return TAMPERED_TABLES.stream().map(sql::formatted).collect(Collectors.joining());
    }

    private static JsonNode digest() {
        return api.get("/v1/integrity/digest").ok();
    }

    private static JsonNode verify(JsonNode against) {
        return api.post("/v1/integrity/verify", against).ok();
    }
}
