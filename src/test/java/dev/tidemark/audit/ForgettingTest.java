package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Erasures of several rows, of the rows that refer to them, and of an actor. */
@QuarkusTest
class ForgettingTest extends ErasureFixture {
    private TableName people;
    private TableName orders;
    private TableName notes;

    @BeforeEach
    void createPeople() {
        people = db.createTable("id int primary key, email text unique");
        orders = db.createTable("id int primary key, address text, buyer int references " + people
                + " on update cascade on delete cascade");
        notes = db.createTable(
                "id bigint primary key, body text, order_id bigint references " + orders + " on delete cascade");
        // Older than tracking, so that only the table tells whose it is.
        write("insert into %1$s values (1, null), (2, 'bo@example.com'); insert into %2$s values (10, null, 1)");
        List.of(people, orders, notes).forEach(api::track);
    }

    @Test
    void forgetsAPersonInOneCallAndSaysSoFirstInADryRun() {
        write("""
                set local tidemark.actor = 'SECRET';
                update %1$s set email = 'SECRET' where id = 1;
                insert into %2$s values (11, 'SECRET', 1), (12, 'SECRET', 1), (20, 'Elm Street', 2);
                insert into %3$s values (100, 'SECRET', 10), (110, 'SECRET', 11), (200, 'Ring twice', 20)""");
        write(
                "delete from %2$s where id = 11; alter table %2$s rename buyer to customer; alter table %2$s rename address to street");
        write("update %2$s set customer = 2, street = null where id = 12");
        write("update %1$s set email = null where id = 1; update %3$s set body = null where id = 100");
        String request =
                "'key': {'id': 1}, 'columns': ['email'], 'actor': 'SECRET', 'related': {'%2$s': ['street'], '%3$s': ['body']}";
        var stored = List.of(history(people), history(orders), history(notes));

        var preview = erase(request, "dryRun", true).ok();

        assertThat(List.of(history(people), history(orders), history(notes))).isEqualTo(stored);
        assertThat(api.get("/v1/admin-events", "action", "row.erase", "subject", people)
                        .items())
                .isEmpty();
        assertThat(preview.get("dryRun").asBoolean()).isTrue();
        assertThat(preview.get("id").isNull()).isTrue();

        var done = erase(request).ok();

        assertThat(parts(done))
                .isEqualTo(parts(preview))
                .containsExactly(
                        people + " 1 2 [\"$actor\",\"email\"]",
                        orders + " 2 5 [\"$actor\",\"address\",\"street\"]",
                        notes + " 2 5 [\"$actor\",\"body\"]");
        assertThat(done.get("entries").asInt()).isEqualTo(12);
        assertThat(done.get("stillLive")).isEqualTo(json("false"));
        assertThat(history(orders)).contains("Elm Street");
        assertThat(history(notes)).contains("Ring twice");
        assertNowhereInTidemark();
        assertThat(erase(request).ok().get("entries").asInt()).isZero();
    }

    @Test
    void followsAChainThroughATableThatItDoesNotList() {
        write("insert into %2$s values (11, 'Oak Street', 1); insert into %3$s values (110, 'SECRET', 11)");
        write("delete from %1$s where id = 1");

        var done = erase("'key': {'id': 1}, 'eraseKey': true, 'related': {'%3$s': ['$all', '$key']}")
                .ok();

        assertThat(done.get("tables")).hasSize(2);
        assertThat(history(orders)).contains("Oak Street");
        assertThat(history(notes)).doesNotContain("\"110\"");
        assertNowhereInTidemark();
    }

    @Test
    void sparesTheRowsOfWhoeverHadTheKeyOrTheValueAtAnotherTime() {
        var mails = shop.tracked("id int primary key, body text, address text references " + people
                + " (email) on update cascade on delete cascade");
        String mail = "insert into " + mails + " values ";
        write("update %1$s set email = 'a@example.com' where id = 1; insert into %2$s values (11, 'SECRET', 1);" + mail
                + "(1, 'SECRET', 'a@example.com')");
        write("delete from %2$s; delete from " + mails);
        write("update %1$s set id = 5, email = 'b@example.com' where id = 1;" + mail
                + "(2, 'SECRET', 'b@example.com')");
        write(
                "insert into %1$s values (1, 'a@example.com'); insert into %2$s values (11, 'Stranger', 1), (12, 'Stranger', 1);"
                        + mail + "(3, 'Stranger', 'a@example.com'), (4, 'Stranger', 'a@example.com')");
        write("delete from %2$s where id = 12; delete from " + mails + " where id = 4");

        erase("'key': {'id': 5}, 'related': {'%2$s': ['address'], '" + mails + "': ['body']}")
                .ok();

        for (var table : List.of(orders, mails)) {
            assertThat(history(table)).doesNotContain(secret);
            assertThat(history(table).split("Stranger")).hasSize(4);
        }
    }

    @Test
    void findsRowsThatWereTruncatedOrHaveNoKeyOrLieInAPartition() {
        var visits = shop.tracked("ip text, person int references " + people);
        var payments = new TableName("public", TestDatabase.uniqueName("payments"));
        db.execute("""
                create table %1$s (id int primary key, card text, payer int) partition by range (id);
                create table %1$s_a partition of %1$s default;
                alter table %1$s_a add foreign key (payer) references %2$s""".formatted(payments, people));
        api.track(payments);
        write("insert into %2$s values (11, 'SECRET', 1), (20, 'Stranger', 2); insert into " + visits
                + " values ('SECRET', 1), ('Stranger', 2); insert into " + payments
                + " values (1, 'SECRET', 1), (2, 'Stranger', 2)");
        write("truncate %2$s cascade");

        erase("'key': {'id': 1}, 'related': {'%2$s': ['address'], '" + visits + "': ['ip'], '" + payments
                        + "': ['card']}")
                .ok();

        assertNowhereInTidemark();
        assertThat(List.of(orders, visits, payments))
                .allMatch(table -> history(table).contains("Stranger"));
    }

    @Test
    void takesNoDetourThroughOtherPeople() {
        var teams = shop.tracked("id int primary key, founder int references " + people);
        write("alter table %1$s add referrer int references %1$s; alter table %2$s add team int references " + teams);
        write("insert into " + teams + " values (1, 1); insert into %1$s values (3, 'Referred', 1), (4, 'Stranger', 3);"
                + "insert into %2$s values (11, 'SECRET', 1, 1), (20, 'Colleague', 2, 1), (30, 'Referred', 3, null)");

        erase("'key': {'id': 1}, 'related': {'%2$s': ['address']}").ok();
        assertThat(history(people)).contains("Referred");

        erase("'key': {'id': 1}, 'related': {'%1$s': ['email'], '%2$s': ['address']}")
                .ok();
        assertThat(history(people)).doesNotContain("Referred").contains("Stranger");
        assertThat(history(orders)).contains("Colleague", "Referred").doesNotContain(secret);
    }

    @Test
    void saysWhatIsStillLiveAndWhichKeysHadNoHistory() {
        write("insert into %1$s values (3, 'SECRET'), (4, 'gone'); insert into %2$s values (30, 'SECRET', 3)");
        write("update %1$s set email = null where id = 4");

        var done = erase(
                        "'keys': [{'id': 3}, {'id': 4}, {'id': 99}], 'columns': ['email'], 'related': {'%2$s': ['address']}")
                .ok();

        assertThat(done.get("stillLive")).isEqualTo(json("true"));
        assertThat(done.get("live"))
                .isEqualTo(json("[{'table':'" + people + "','key':{'id':3},'columns':['email']}, {'table':'" + orders
                        + "','key':{'id':30},'columns':['address']}]"));
        assertThat(done.get("keysWithoutHistory")).isEqualTo(json("[{'id':99}]"));
        assertThat(history(people)).doesNotContain(secret, "gone");
    }

    @Test
    void erasesAnActorFromEveryKindOfEntryAndNothingElse() {
        String as = "set local tidemark.actor = 'SECRET'; set local tidemark.context = '{\"ip\": \"SECRET\"}';";
        write(as + "insert into %2$s select n, 'Oak Street', 2 from generate_series(100, 5099) n");
        write(as + "truncate %3$s; alter table %3$s add seen boolean");
        write("set local tidemark.actor = 'other'; update %2$s set buyer = 1 where id = 100");

        var done = api.post("/v1/erasures", Map.of("actor", secret, "eraseContext", true))
                .ok();

        assertThat(done.get("table").isNull()).isTrue();
        assertThat(parts(done))
                .containsExactly(
                        orders + " 0 5000 [\"$actor\",\"$context\"]",
                        notes + " 0 1 [\"$actor\",\"$context\"]",
                        "null 0 1 [\"$actor\",\"$context\"]");
        assertThat(api.get("/v1/changes", "table", orders, "key", "{\"id\": 100}")
                        .items())
                .extracting(entry -> entry.get("actor").asText() + " "
                        + entry.at("/after/address").asText())
                .containsExactly("null Oak Street", "other Oak Street");
        assertNowhereInTidemark();
        assertThat(api.post("/v1/erasures", Map.of("actor", secret))
                        .ok()
                        .get("entries")
                        .asInt())
                .isZero();
    }

    @Test
    void tellsCopiesDownstreamWhichEntriesToBlankAndNobodyWhoDidNotAsk() {
        write(
                "update %1$s set email = 'SECRET' where id = 1; insert into %2$s select n, 'SECRET', 1 from generate_series(100, 1299) n");
        var copy = new HashMap<String, JsonNode>();
        var scope = List.<Object>of("table", people, "table", orders, "limit", 5000);
        changes(scope).forEach(entry -> copy.put(placeOf(entry), entry));
        String since = api.get("/v1/token", "table", people, "table", orders)
                .ok()
                .get("token")
                .asText();
        var waiting = api.getAsync(
                "/v1/changes", "table", people, "table", orders, "since", since, "op", "erase", "wait", 30);
        String request = "'key': {'id': 1}, 'columns': ['email'], 'related': {'%2$s': ['address']}";

        erase(request, "dryRun", true).ok();
        var done = erase(request).ok();

        var erasures = waiting.join().items();
        assertThat(erasures)
                .extracting(entry -> entry.get("table").asText() + " " + entry.get("erasure") + " "
                        + entry.get("targets").size())
                .containsExactly(
                        people + " " + done.at("/tables/0/id") + " 1",
                        orders + " " + done.at("/tables/1/id") + " 1000",
                        orders + " " + done.at("/tables/1/id") + " 200");
        for (var erasure : erasures) {
            for (var target : erasure.get("targets")) {
                var entry = (ObjectNode) copy.get(placeOf(target));
                target.get("erased").forEach(name -> entry.withObject("/after").putNull(name.asText()));
            }
        }
        assertThat(changes(scope))
                .hasSameSizeAs(copy.values())
                .allSatisfy(entry -> assertThat(entry.get("after"))
                        .isEqualTo(copy.get(placeOf(entry)).get("after")));
        for (String path : List.of("/v1/changes", "/v1/net-changes", "/v1/transactions")) {
            assertThat(api.get(path, "table", people, "table", orders, "since", since)
                            .items())
                    .isEmpty();
        }
        assertThat(api.get("/v1/activity", "table", people, "table", orders, "since", since)
                        .ok()
                        .get("total")
                        .asInt())
                .isZero();
        assertThat(db.number(
                        "select count(*) from tidemark.changes where version = ?",
                        erasures.get(0).get("version").asLong()))
                .isZero();
        long version = erasures.get(0).get("version").asLong();
        assertThat(api.get("/v1/transactions", "order", "desc", "limit", 1).items())
                .singleElement()
                .matches(newest -> newest.get("version").asLong() != version);
        assertThat(api.withHeader("Accept", "text/csv")
                        .get("/v1/changes", "table", people, "op", "erase")
                        .body())
                .contains(",erasure,targets", "\"\"email\"\"");
        write("delete from %2$s where id = 100");
        assertThat(api.get("/v1/changes", "table", orders, "op", "erase", "op", "delete", "order", "desc")
                        .items())
                .extracting(entry -> entry.get("op").asText())
                .containsExactly("delete", "erase", "erase");
        assertThat(shop.auditorOf(people).get("/v1/changes", "op", "erase").items())
                .hasSize(1);
    }

    @Test
    void reachesTheTableThatASwappedInCopyReplaced() {
        write("insert into %2$s values (11, 'SECRET', 1); delete from %2$s where id = 11");
        write("""
                create table %2$s_copy (like %2$s including all, foreign key (buyer) references %1$s);
                alter table %2$s rename to NAME_old; alter table %2$s_copy rename to NAME""".replace("NAME", orders.name()));

        erase("'key': {'id': 1}, 'related': {'%2$s': ['address']}").ok();

        assertNowhereInTidemark();
    }

    @Test
    void erasesAColumnFromAllRowsAndFromTheirPushResults() {
        String collection = TestDatabase.uniqueName("c");
        api.put(
                        "/v1/collections/" + collection,
                        json(fill("{'tables': [{'table': '%2$s', 'where': 'all', 'write': ['insert']}]}")))
                .ok();
        String push =
                "{'collection': '" + collection + "', 'clientId': 'c1', 'transactions': [{'id': 't1', 'mutations': ["
                        + "{'table': '%2$s', 'op': 'insert', 'values': {'id': 11, 'address': 'SECRET'}}]}]}";
        assertThat(api.asUser("u").post("/v1/push", json(fill(push))).ok().toString())
                .contains(secret);
        write(
                "insert into %2$s values (12, 'SECRET', 2); update %2$s set id = 13 where id = 12; delete from %2$s where id = 11");

        var done = api.post("/v1/erasures", json(fill("{'table': '%2$s', 'allRows': true, 'columns': ['address']}")))
                .ok();

        assertThat(parts(done)).containsExactly(orders + " 0 5 [\"address\"]");
        assertThat(done.get("live").findValues("key")).containsExactly(json("{'id': 13}"));
        assertNowhereInTidemark();
        erase("'allRows': true, 'columns': ['id']").assertProblem(400, "invalid_request");
        erase("'allRows': true, 'key': {'id': 1}, 'columns': ['email']").assertProblem(400, "invalid_request");
    }

    @Test
    void erasesNothingIfOneOfItsTablesIsOnHold() {
        write(
                "set local tidemark.actor = 'SECRET'; update %1$s set email = 'SECRET' where id = 1; update %2$s set address = 'x'");
        api.track(orders, "{\"hold\": true}");

        for (String more : List.of("'related': {'%2$s': ['address']}", "'actor': 'SECRET'")) {
            for (boolean dryRun : List.of(true, false)) {
                var refusal = erase("'key': {'id': 1}, 'columns': ['email'], " + more, "dryRun", dryRun);
                assertThat(refusal.assertProblem(409, "on_hold").detail()).contains(orders.toString());
            }
        }
        assertThat(history(people)).doesNotContain("erased");
        api.track(orders, "{\"hold\": null}");
    }

    @Test
    void saysThatDeletedRowsCannotBeFoundWhereOnlyKeysAreCaptured() {
        api.track(orders, "{\"capture\": \"keys\"}");
        write("insert into %3$s values (100, 'SECRET', 10)");
        write("delete from %2$s");
        String request = "'key': {'id': 1}, 'related': {'%3$s': ['body']}";

        assertThat(erase(request, "dryRun", true).ok().get("warnings").toString())
                .contains(orders.toString());
        assertThat(erase(request).assertProblem(409, "conflict").detail()).contains(orders.toString());
    }

    @Test
    void refusesARequestThatWouldEraseLessThanItSeemsTo() {
        var unrelated = shop.tracked("id int primary key, x text");
        String tooMany = String.join(",", Collections.nCopies(1001, "{'id': 1}"));
        Map.of(
                        "'key': {'id': 1}, 'related': {'" + unrelated + "': ['x']}",
                        "No foreign keys lead from " + unrelated,
                        "'key': {'id': 1}, 'related': {'%2$s': ['adress']}",
                        "adress",
                        "'key': {'id': 1}, 'related': {'%2$s': []}",
                        "nothing to erase",
                        "'key': {'id': 1}, 'related': {'%2$s': null}",
                        "null",
                        "'key': {'id': 1}, 'keys': [{'id': 2}], 'allColumns': true",
                        "not both",
                        "'keys': [], 'allColumns': true",
                        "1 to 1000",
                        "'keys': [" + tooMany + "], 'allColumns': true",
                        "1 to 1000",
                        "'keys': [1], 'allColumns': true",
                        "must be an object",
                        "'actor': 'someone'",
                        "a table and a key",
                        "'key': {'id': 1}, 'allColumns': true, 'actor': ''",
                        "actor is empty")
                .forEach((request, cause) -> assertThat(erase(request)
                                .assertProblem(400, "invalid_request")
                                .detail())
                        .contains(cause));
        erase("'key': {'id': 1}, 'related': {'no_such_table': ['x']}").assertProblem(404, "table_not_tracked");
        erase("'key': {'id': 1}, 'related': {'%2$s': ['$key']}").assertProblem(409, "conflict");
    }

    private void write(String sql) {
        try (var transaction = db.begin()) {
            transaction.execute(fill(sql));
            transaction.commit();
        }
    }

    private TestResponse erase(String fields, Object... params) {
        return api.post("/v1/erasures", json(fill("{'table': '%1$s', " + fields + "}")), params);
    }

    private List<JsonNode> changes(List<Object> params) {
        return api.get("/v1/changes", params.toArray()).items();
    }

    private static String placeOf(JsonNode entry) {
        return entry.get("version") + "/" + entry.get("position");
    }

    private String fill(String text) {
        return text.formatted(people, orders, notes).replace("SECRET", secret);
    }

    private static List<String> parts(JsonNode erasure) {
        return erasure.get("tables")
                .valueStream()
                .map(part -> part.get("table").asText() + " " + part.get("rows") + " " + part.get("entries") + " "
                        + part.get("erased"))
                .toList();
    }
}
