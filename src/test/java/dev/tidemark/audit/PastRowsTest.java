package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PastRowsTest extends ShopFixture {
    @Test
    void showsRowsThatWereChangedDeletedOrNeverTouchedSince() {
        var table = db.createTable("id int primary key, v text");
        db.execute("insert into " + table.sql() + " values (1, 'old'), (2, 'old')");
        api.track(table);
        long created = shop.commit("insert into %s values (3, 'a'), (4, 'a')", table);
        long changed =
                shop.commit("set local tidemark.context = '{\"why\": 1}'; update %s set v = 'b' where id = 3", table);
        var token = shop.token(table);
        var time =
                api.get("/v1/transactions/" + changed).ok().get("committedAt").asText();
        var then = shop.stored(table);
        shop.commit(
                "delete from %1$s where id = 2; update %1$s set id = 9, v = 'c' where id = 3; insert into %1$s values (3, 'd')",
                table);

        var items = api.get("/v1/rows", "table", table, "token", token).items();

        assertThat(items).map(item -> item.get("row")).isEqualTo(then);
        assertThat(items.get(0))
                .isEqualTo(
                        json(
                                "{'key':{'id':1},'row':{'id':1,'v':'old'},'version':null,'createdVersion':null,'context':null}"));
        assertThat(items.get(2).get("version").asLong()).isEqualTo(changed);
        assertThat(items.get(2).get("createdVersion").asLong()).isEqualTo(created);
        assertThat(items.get(2).get("context")).isEqualTo(json("{'why':1}"));
        assertThat(rows(table, "at", time)).isEqualTo(then);
        assertThat(rows(table, "version", changed)).isEqualTo(then);
        assertThat(rows(table)).isEqualTo(shop.stored(table));
        assertThat(rows(table, "token", token, "key", "{\"id\": 2}")).containsExactly(then.get(1));
        assertThat(rows(table, "token", token, "key", "{\"id\": 9}")).isEmpty();
    }

    @Test
    void givesEachRowTheContextOfItsLastChangeWhateverItsSize() {
        var table = shop.tracked("id int primary key");
        var reasons = List.of("short", "long".repeat(5000), "brief");
        for (int id = 0; id < reasons.size(); id++) {
            shop.commit(
                    "set local tidemark.context = '{\"why\": \"" + reasons.get(id) + "\"}'; insert into %s values ("
                            + id + ")",
                    table);
        }

        assertThat(api.get("/v1/rows", "table", table).items())
                .map(item -> item.at("/context/why").asText())
                .isEqualTo(reasons);
    }

    @Test // G4
    void servesEachRowOnceWhileRowsComeAndGoBetweenPages() {
        var table = shop.tracked("id text collate \"und-x-icu\", part int, v int, primary key (id, part)");
        shop.commit(
                "insert into %s select chr(65 + n / 2 + n %% 2 * 32), n %% 3, 0 from generate_series(0, 39) n", table);
        var random = new Random(5);
        Runnable churn = () -> {
            for (int i = 0; i < 3; i++) {
                int n = random.nextInt(44);
                var key = "('" + (char) ('A' + n / 2 + n % 2 * 32) + "', " + n % 3;
                db.execute(
                        random.nextBoolean()
                                ? "delete from " + table.sql() + " where (id, part) = " + key + ")"
                                : "insert into " + table.sql() + " as t values " + key
                                        + ", 9) on conflict (id, part) do update set v = t.v + 1");
            }
        };
        for (int limit : List.of(1, 3, 7)) {
            var then = shop.stored(table);
            var token = shop.token(table);
            churn.run();

            assertThat(shop.all(churn, "/v1/rows", "table", table, "token", token, "limit", limit))
                    .map(item -> item.get("row"))
                    .containsExactlyInAnyOrderElementsOf(then);
        }
    }

    @Test
    void pagesThroughMoreDeletesThanOneSearchFinds() {
        var table = shop.tracked("id int primary key");
        long version = shop.commit("insert into %s select generate_series(1, 2500)", table);
        var then = shop.stored(table);
        shop.commit("update %s set id = id + 10000 where id > 100", table);
        // This tallies the log, which the search for deletes then relies on.
        api.get("/v1/activity", "table", table).ok();
        shop.commit("delete from %s where id = 1", table);

        assertThat(rows(table, "version", version, "limit", 900)).containsExactlyInAnyOrderElementsOf(then);
    }

    @Test
    void usesTheColumnsOfTheMoment() {
        var table = shop.tracked("id int primary key, v text");
        long version = shop.commit("insert into %s values (1, 'a'), (2, 'a')", table);
        var then = shop.stored(table);
        shop.commit(
                "alter table %1$s rename v to w; alter table %1$s add v int; update %1$s set w = 'b', v = 5 where id = 1",
                table);

        assertThat(rows(table, "version", version)).isEqualTo(then);

        shop.commit("alter table %s drop w", table);
        assertThat(rows(table, "version", version)).isEqualTo(then);
    }

    @Test // G4
    void refusesWhatTheLogCannotAnswer() {
        for (var event : List.of(
                "truncate %s",
                "alter table %s alter id type int using id + 1",
                "alter table %1$s disable trigger all; delete from %1$s; alter table %1$s enable trigger all")) {
            var table = db.createTable("id int primary key, v text");
            db.insert(table, 1, "a");
            api.track(table);
            var token = shop.token(table);
            shop.commit(event, table);

            assertIncomplete(table, "token", token);
            assertIncomplete(table, "token", token, "key", "{\"id\": 1}");
            assertIncomplete(table, "at", "2001-01-01");
            assertThat(rows(table)).isEqualTo(shop.stored(table));
            // The repair is a commit, which must not fall into another test.
            await().until(() ->
                    api.get("/v1/tables/" + table).ok().get("status").asText().equals("capturing"));
        }
    }

    @Test // G4
    void refusesAMomentThatIsPurgedOrWasNotTracked() {
        var table = shop.tracked("id int primary key");
        long first = shop.commit("insert into %s values (1)", table);
        api.delete("/v1/tables/" + table).assertStatus(204);
        var untracked = shop.token(table);
        db.insert(table, 2);
        assertIncomplete(table, "token", untracked, "key", "{\"id\": 2}");
        assertThat(rows(table, "version", first, "key", "{\"id\": 1}")).hasSize(1);

        api.delete("/v1/tables/" + table, "purge", true);
        api.track(table);
        assertIncomplete(table, "version", first);
        assertThat(rows(table)).hasSize(2);
    }

    @Test
    void answersForAKeysTableOnlyWhereNoValueIsNeeded() {
        var table = db.createTable("id int primary key, v text, secret text");
        api.track(table, "{\"capture\": \"keys\", \"excludeColumns\": [\"secret\"]}");
        long version = shop.commit("insert into %s values (1, 'a', 's'), (2, 'a', 's')", table);
        shop.commit("update %s set v = 'b' where id = 2", table);

        assertIncomplete(table, "version", version);
        assertThat(rows(table, "version", version, "key", "{\"id\": 1}")).containsExactly(json("{'id':1,'v':'a'}"));
        assertThat(rows(table)).containsExactly(json("{'id':1,'v':'a'}"), json("{'id':2,'v':'b'}"));
    }

    @Test
    void exportsNoTextThatASpreadsheetWouldRun() {
        var table = shop.tracked("id int primary key, v text, doc jsonb");
        var texts = List.of("-A1", "-1", "+A1", "@A1", " =A1", "\t=A1", "\r=A1", "\uFF1DA1", "=\"é\"");
        for (int id = 0; id < texts.size(); id++) {
            db.execute("insert into %1$s values (%2$d, '%3$s', to_jsonb('%3$s'::text))"
                    .formatted(table.sql(), id, texts.get(id)));
        }
        db.execute("insert into " + table.sql() + " values (99, 'a,=A1', '\"a\\\",=A1\"')");

        String csv = api.withHeader("Accept", "text/csv")
                .get("/v1/rows", "table", table)
                .body();

        for (int id = 0; id < texts.size(); id++) {
            String cell = "\"'" + texts.get(id).replace("\"", "\"\"") + "\",";
            assertThat(csv).contains("\r\n" + id + "," + cell + cell);
        }
        assertThat(csv).contains("\r\n99,\"a,=A1\",\"a\"\",=A1\",");
    }

    @Test
    void exportsThePastWithTextThatStaysText() {
        var table = shop.tracked("id int primary key, v text, n numeric");
        long version = shop.commit("insert into %s select n, '=1+1', -2.5 from generate_series(1, 6000) n", table);
        shop.commit("delete from %s where id = 1", table);

        var csv = api.withHeader("Accept", "text/csv")
                .get("/v1/rows", "table", table, "version", version)
                .body();
        var ndjson = api.withHeader("Accept", "application/x-ndjson")
                .get("/v1/rows", "table", table)
                .body();

        assertThat(csv.lines()).hasSize(6001);
        assertThat(csv.lines().findFirst().orElseThrow()).startsWith("\uFEFFid,v,n,");
        assertThat(csv.lines().skip(1).findFirst().orElseThrow().replace("\"", ""))
                .startsWith("1,'=1+1,-2.5," + version);
        assertThat(ndjson.lines()
                        .map(line -> TestJson.parse(line).at("/row/id").asInt())
                        .toList())
                .isEqualTo(IntStream.rangeClosed(2, 6000).boxed().toList());
    }

    @Test // G7
    void refusesOtherTablesAndBadInput() {
        var table = shop.tracked("id int primary key");
        var other = shop.tracked("v text");

        shop.auditorOf(other).get("/v1/rows", "table", table).assertProblem(403, "forbidden");
        api.asUser("u").get("/v1/rows", "table", table).assertProblem(403, "forbidden");
        api.get("/v1/rows", "table", other).assertProblem(422, "key_required");
        api.get("/v1/rows").assertProblem(400, "invalid_request");
        api.get("/v1/rows", "table", table, "at", "-PT1S", "version", 1).assertProblem(400, "invalid_request");
        api.get("/v1/rows", "table", table, "version", Long.MAX_VALUE).assertProblem(400, "invalid_request");
        api.get("/v1/rows", "table", table, "key", "{\"id\": \"x\"}").assertProblem(400, "invalid_request");
        api.get("/v1/rows", "table", table, "token", shop.token(other)).assertProblem(400, "token_scope_mismatch");
        api.get("/v1/rows", "table", table, "cursor", shop.token(table)).assertProblem(400, "invalid_token");
    }

    private List<JsonNode> rows(TableName table, Object... params) {
        return shop.all("/v1/rows?table=" + table, params).stream()
                .map(item -> item.get("row"))
                .toList();
    }

    private void assertIncomplete(TableName table, Object... params) {
        api.get("/v1/rows?table=" + table, params).assertProblem(410, "history_incomplete");
    }
}
