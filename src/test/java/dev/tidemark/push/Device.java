package dev.tidemark.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import java.time.Duration;
import java.util.List;

/** A user's device. JSON is written with single quotes, and {@code @T} stands for the table. */
record Device(TestApi api, String collection, TableName table, String clientId) {
    static final String OWN_ROWS =
            "{'table': '@T', 'where': {'owner': {'claim': 'sub'}}, 'write': ['insert', 'update', 'delete']}";

    /** Tracks the table, saves a collection of these rules, and gives Ann's device. */
    static Device of(TestApi admin, TableName table, String rules) {
        admin.track(table);
        var device = new Device(admin.asUser("ann"), TestDatabase.uniqueName("c"), table, TestDatabase.uniqueName("d"));
        device.saveRules(admin, rules);
        return device;
    }

    void saveRules(TestApi admin, String rules) {
        admin.put("/v1/collections/" + collection, json("{'tables': [" + rules + "]}"))
                .ok();
    }

    Device as(TestApi user) {
        return new Device(user, collection, table, clientId);
    }

    String json(String text) {
        return text.replace('\'', '"')
                .replace("\"@T\"", TextNode.valueOf(table.toString()).toString());
    }

    TestResponse send(String... transactions) {
        return api.post(
                "/v1/push",
                json("{'collection': '%s', 'clientId': '%s', 'transactions': [%s]}"
                        .formatted(collection, clientId, String.join(",", transactions))));
    }

    List<JsonNode> push(String... transactions) {
        return send(transactions).ok().required("results").valueStream().toList();
    }

    List<String> statuses(String... transactions) {
        return push(transactions).stream()
                .map(result -> result.path("status").asText())
                .toList();
    }

    /** Pushes one new transaction, which must end with that status. */
    JsonNode expect(String status, String... mutations) {
        var result = push(transaction(TestDatabase.uniqueName("t"), mutations)).get(0);
        assertThat(result.path("status").asText()).as("%s", result).isEqualTo(status);
        return result;
    }

    static String transaction(String id, String... mutations) {
        return "{'id': '" + id + "', 'mutations': [" + String.join(",", mutations) + "]}";
    }

    static String insert(String values) {
        return "{'table': '@T', 'op': 'insert', 'values': {" + values + "}}";
    }

    static String update(Object id, String values, String base) {
        return "{'table': '@T', 'op': 'update', 'key': {'id': %s}, 'values': {%s}, 'base': {%s}}"
                .formatted(id, values, base);
    }

    static String delete(Object id, String base) {
        return "{'table': '@T', 'op': 'delete', 'key': {'id': %s}, 'base': {%s}}".formatted(id, base);
    }

    static String with(String member, String object) {
        return "{" + member + ", " + object.substring(1);
    }

    static String on(TableName other, String mutation) {
        return mutation.replace("@T", other.toString());
    }

    /** The declaration is what follows CREATE, with %s for the table. The body is PL/pgSQL. */
    static void addTrigger(TestDatabase db, TableName table, String declaration, String body) {
        var function = TestDatabase.uniqueName("f");
        db.execute(
                "create function " + function + "() returns trigger language plpgsql as $$ begin " + body + " end $$");
        db.execute(
                "create " + declaration.formatted(table.sql()) + " for each row execute function " + function + "()");
    }

    static void awaitBlocked(TestDatabase db, int sessions) {
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> db.number(
                                "select count(*) from pg_stat_activity where wait_event in ('transactionid', 'tuple')")
                        >= sessions);
    }
}
