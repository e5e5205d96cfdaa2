package dev.tidemark.push;

import static dev.tidemark.push.Device.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An app with serial keys, roles, counters and server logic, and no backend of its own. */
@QuarkusTest
class FieldServiceTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private SampleApp app;
    private Device ann;

    @BeforeEach
    void install() throws IOException {
        app = SampleApp.install(db, api, "field-service", UnaryOperator.identity());
        ann = app.device("ann");
    }

    @Test
    void aDaysWorkAppliesAsOneTransactionAndOnlyOnce() {
        var work = transaction(
                "t1",
                newOrder("o1", "ann"),
                app.op("insert", "tasks", "'values': {'title': 'Drain'}, 'refs': {'order_id': 'o1'}"),
                app.op("update", "parts", "'key': {'id': 1}, 'add': {'stock': -1}"),
                app.op("call", "close_order", "'args': {'note': 'done'}, 'refs': {'order_id': 'o1'}"));

        var result = ann.push(work).get(0);

        assertThat(result.path("refs")).as("%s", result).hasToString("{\"o1\":{\"id\":1}}");
        assertThat(result.path("calls")).hasToString("[{\"mutation\":3,\"result\":1}]");
        assertThat(result.at("/rows/0/row/status").asText()).isEqualTo("closed");
        assertThat(result.at("/rows/1/row")).hasToString("{\"id\":1,\"order_id\":1,\"title\":\"Drain\",\"done\":true}");
        assertThat(ann.push(work)).containsExactly(result);
        assertThat(app.column("stock", "parts")).containsExactly("9");
        // Only a range of dates narrows a manager's orders.
        assertThat(app.description().path("warnings"))
                .singleElement()
                .asString()
                .contains("orders cannot find changes by value");
    }

    @Test
    void aFunctionsRefusalReachesTheDeviceAndUndoesItsTransaction() {
        ann.expect("applied", newOrder("o1", "ann"));

        var refused = app.device("bob")
                .expect(
                        "rejected",
                        app.op("update", "parts", "'key': {'id': 1}, 'add': {'stock': -1}"),
                        app.op("call", "close_order", "'args': {'order_id': 1}"));

        assertThat(refused.at("/problem/detail").asText()).isEqualTo("Only its technician can close an order.");
        assertThat(app.column("stock", "parts")).containsExactly("10");
    }

    @Test
    void checkAllowsAHandOverAndASoftDeleteAndNoMore() {
        ann.expect("applied", newOrder("o1", "ann"), newOrder("o2", "ann"));
        ann.expect("rejected", newOrder("o3", "bob"));
        ann.expect("rejected", change("o1", "'technician': null", "'technician': 'ann'"));

        var handed = ann.expect("applied", change("o1", "'technician': 'bob'", "'technician': 'ann'"));
        var deleted = ann.expect("applied", change("o2", "'deleted_at': '2027-01-02T09:30:00Z'", "'deleted_at': null"));

        assertThat(List.of(handed, deleted))
                .allMatch(result -> result.at("/rows/0/row").isNull());
        assertThat(handed.at("/rows/0/key")).hasToString("{\"id\":1}");
        ann.expect("conflict", change("o1", "'technician': 'ann'", "'technician': 'bob'"));
        assertThat(app.column("technician || (deleted_at is null)", "orders")).containsExactly("bobtrue", "annfalse");
    }

    @Test
    void theFirstRuleThatARowMeetsDecidesItsColumnsAndWrites() {
        var meg = app.device("meg");
        var priced = meg.expect(
                "applied", app.op("insert", "orders", "'values': {'title': 'Roof', 'technician': 'ann', 'price': 90}"));
        var price = app.op("update", "orders", "'key': {'id': 1}, 'values': {'price': 1}, 'base': {'price': 90}");
        var remove = app.op("delete", "orders", "'key': {'id': 1}, 'force': true");

        assertThat(priced.at("/rows/0/row/price").asText()).isEqualTo("90.00");
        assertThat(Stream.of(
                        ann.expect("rejected", price),
                        ann.expect("rejected", remove),
                        ann.expect(
                                "rejected",
                                app.op(
                                        "insert",
                                        "orders",
                                        "'values': {'title': 'x', 'technician': 'ann', 'price': 1}")),
                        ann.expect(
                                "conflict",
                                app.op(
                                        "update",
                                        "orders",
                                        "'key': {'id': 1}, 'values': {'title': 'x'}, 'base': {'title': 'y'}")),
                        ann.expect(
                                "applied",
                                app.op(
                                        "update",
                                        "orders",
                                        "'key': {'id': 1}, 'values': {'title': 'x'}, 'force': true"))))
                .noneMatch(result -> result.toString().contains("90.00"));

        meg.expect("rejected", remove);
        app.run("update orders set deleted_at = now(), status = 'closed'");
        meg.expect("applied", price);
        meg.expect("applied", remove);
        assertThat(app.column("id", "orders")).isEmpty();
    }

    @Test // G7
    void aNewOrderIsAParentOnlyForItsOwnTasks() {
        app.run("insert into orders (title, technician) values ('Not hers', 'bob')");
        var task = app.op("insert", "tasks", "'values': {'title': 'x', 'order_id': 1}");

        ann.expect("rejected", newOrder("o1", "ann"), task);
        ann.expect(
                "applied",
                newOrder("o1", "ann"),
                app.op("insert", "tasks", "'values': {'title': 'x'}, 'refs': {'order_id': 'o1'}"),
                change("o1", "'technician': 'bob'", "'technician': 'ann'"));
        ann.expect("rejected", app.op("insert", "tasks", "'values': {'title': 'late'}, 'refs': {'order_id': 'o1'}"));
        assertThat(app.column("title", "tasks")).containsExactly("x");
    }

    @Test
    void aDeviceGetsItsWindowAndLosesARolesColumnsWithTheRole() {
        app.run("""
                insert into orders (title, technician, due, price)
                values ('Old', 'meg', '2020-01-01', 5), ('New', 'meg', '2027-01-05', 6), ('Other', 'ann', '2027-01-05', 7);
                insert into tasks (order_id, title) values (1, 'a'), (2, 'b'), (3, 'c')""");
        var meg = app.client("meg");
        var window = "{\"since\": \"2027-01-01\"}";

        meg.sync("params", window);
        assertThat(meg.ids(app.table("tasks"))).containsExactly(2, 3);
        assertThat(meg.rows(app.table("orders"))).hasSize(2).allMatch(row -> row.has("price"));

        app.run("update staff set role = 'technician' where id = 'meg'");
        meg.sync("params", "{\"since\": \"2027-01-01\", \"open\": 1}");
        assertThat(meg.ids(app.table("orders"))).containsExactly(1, 2);
        assertThat(meg.rows(app.table("orders"))).noneMatch(row -> row.has("price"));
    }

    @Test
    void aDeviceLearnsWhichTablesReferToWhich() {
        var tables = ann.api()
                .get("/v1/collections/" + app.schema() + "/tables")
                .ok()
                .path("tables");

        assertThat(tables).hasSize(4);
        assertThat(tables.get(2))
                .isEqualTo(TestJson.parse(ann.json("""
                        {'table': '%s', 'key': ['id'], 'references': [{'columns': ['order_id'], 'table': '%s', 'key': ['id']}],
                         'columns': [{'name': 'id', 'kind': 'int4'}, {'name': 'order_id', 'kind': 'int4'},
                                     {'name': 'title', 'kind': 'text'}, {'name': 'done', 'kind': 'bool'}]}""".formatted(app.table("tasks"), app.table("orders")))));
    }

    private String newOrder(String ref, String technician) {
        return app.op(
                "insert",
                "orders",
                "'ref': '%s', 'values': {'title': 'Boiler', 'technician': '%s'}".formatted(ref, technician));
    }

    private String change(String ref, String values, String base) {
        return app.op("update", "orders", "'ref': '%s', 'values': {%s}, 'base': {%s}".formatted(ref, values, base));
    }
}
