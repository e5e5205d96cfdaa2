package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RelatedTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private String schema;
    private Feed order;

    @BeforeEach
    void twoOrders() {
        schema = db.createSchema();
        api.put("/v1/schemas/" + schema, "{}").ok();
        run("""
                create table @orders (id int primary key, note text);
                create table @lines (id int primary key, order_id int references @orders on delete cascade, qty int);
                create table @picks (id int primary key, line_id int references @lines on delete cascade);
                create table @remarks (order_id int references @orders on delete cascade, said text);
                insert into @orders values (1), (2);
                insert into @lines values (10, 1), (11, 1), (12, 1), (20, 2);
                insert into @picks values (110, 11), (200, 20);
                insert into @remarks values (1, 'urgent'), (2, 'other')""");
        order = feedOf(api);
    }

    @Test
    void givesTheRowAndAllThatEverReferredToItInLogOrder() {
        run("delete from @lines where id = 11");
        run("update @lines set order_id = 2 where id = 12; update @lines set qty = 5 where id = 20");
        run("alter table @lines rename order_id to parent; update @orders set note = 'done'");

        var expected = List.of(
                "orders insert 1",
                "lines insert 10",
                "lines insert 11",
                "lines insert 12",
                "picks insert 110",
                "remarks insert",
                "lines delete 11",
                "picks delete 110",
                "lines update 12",
                "orders update 1");
        var found = order.changes("limit", 3);
        assertThat(names(found)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(found)
                .isSortedAccordingTo(Comparator.comparingLong(
                                (JsonNode entry) -> entry.get("version").asLong())
                        .thenComparingInt(entry -> entry.get("position").asInt()));
        assertThat(order.changes("order", "desc", "limit", 3))
                .containsExactlyElementsOf(IntStream.range(0, found.size())
                        .mapToObj(back -> found.get(found.size() - 1 - back))
                        .toList());
        assertThat(names(order.changes("search", "URGENT"))).containsExactly("remarks insert");
        assertThat(names(order.changes("where", "{\"parent\": {\"equals\": 2}}")))
                .containsExactly("lines update 12");

        run("delete from @orders where id = 1");
        assertThat(names(order.changes("op", "delete")))
                .containsExactlyInAnyOrder(
                        "lines delete 11", "picks delete 110", "orders delete 1", "lines delete 10", "remarks delete");
    }

    @Test
    void aWaitEndsWithAChangeToARowThatRefers() {
        String since = new Feed(api, "table", schema + ".orders").token();
        var waiting = api.getAsync("/v1/changes", order.query("since", since, "wait", 100));
        run("insert into @picks values (201, 20)");
        run("insert into @picks values (100, 10)");

        assertThat(names(waiting.join().items())).containsExactly("picks insert 100");
    }

    @Test // G4, G7
    void followsOnlyWhatTheCallerMayReadAndNamesItsGaps() {
        var auditor = feedOf(
                api.withNewKey(Map.of("role", "auditor", "tables", List.of(schema + ".orders", schema + ".picks"))));
        assertThat(names(auditor.changes())).containsExactly("orders insert 1");

        api.track(new TableName(schema, "picks"), Map.of("excludeColumns", List.of("line_id")));
        await().until(() -> api.delete("/v1/tables/" + schema + ".remarks").status() == 204);
        assertThat(names(order.changes("op", "insert")))
                .contains("lines insert 10")
                .noneMatch(name -> name.startsWith("picks"));
        assertThat(order.page("/v1/changes").get("gaps").findValuesAsText("table"))
                .containsExactly(schema + ".remarks");
        api.get("/v1/changes", "table", schema + ".orders", "related", true).assertProblem(400, "invalid_request");
    }

    @Test // G7
    void listsOnlyTheForeignKeysThatTheCallerMayFollow() {
        var auditor =
                api.withNewKey(Map.of("role", "auditor", "tables", List.of(schema + ".lines", schema + ".picks")));

        assertThat(auditor.get("/v1/foreign-keys").items())
                .containsExactly(TestJson.parse("""
                {"table": "@picks", "columns": ["line_id"], "parent": "@lines", "parentColumns": ["id"], "toKey": true}""".replace("@", schema + ".")));
    }

    private Feed feedOf(TestApi caller) {
        return new Feed(caller, "table", schema + ".orders", "key", "{\"id\": 1}", "related", true);
    }

    private void run(String sql) {
        db.execute(sql.replace("@", schema + "."));
    }

    private static List<String> names(List<JsonNode> entries) {
        return entries.stream()
                .map(entry -> entry.get("table").asText().replaceFirst(".*\\.", "") + " "
                        + Feed.summaries(List.of(entry)).get(0))
                .toList();
    }
}
