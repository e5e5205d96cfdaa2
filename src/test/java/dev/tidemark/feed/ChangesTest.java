package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ChangesTest extends OneTable {
    @Test
    void anEntrySaysWhatChangedAndWhoChangedIt() {
        db.insert(table, 7, "new", 1);
        write(
                "select set_config('tidemark.actor', 'zoë \"z\"', true), set_config('tidemark.context', '{\"why\":1}', true);"
                        + "update % set v = 'paid'");

        var entry = feed.changes("since", start).get(1);

        assertThat(entry.get("table").asText()).isEqualTo(table.toString());
        assertThat(entry.get("op").asText()).isEqualTo("update");
        assertThat(entry.get("key")).isEqualTo(TestJson.parse("{\"id\":7}"));
        assertThat(entry.get("changed")).isEqualTo(TestJson.parse("[\"v\"]"));
        assertThat(entry.get("before")).isEqualTo(TestJson.parse("{\"id\":7,\"v\":\"new\",\"n\":1}"));
        assertThat(entry.get("after")).isEqualTo(TestJson.parse("{\"id\":7,\"v\":\"paid\",\"n\":1}"));
        assertThat(entry.get("actor").asText()).isEqualTo("zoë \"z\"");
        assertThat(entry.get("context")).isEqualTo(TestJson.parse("{\"why\":1}"));
        assertThat(entry.get("last").asBoolean()).isTrue();
        assertThat(feed.changes("since", entry.get("token").asText())).isEmpty();
    }

    @Test // G2
    void pagesOfAnySizeAndDirectionGiveTheSameEntries() {
        write("insert into % select generate_series(1, 5)");
        write("update % set n = 1 where id = 2");
        write("update % set v = 'x' where id < 4; delete from % where id = 5");
        var all = feed.changes("since", start);
        assertThat(lastFlags(all)).isEqualTo("....!!...!");

        for (int limit : List.of(1, 2, 3, 10)) {
            assertThat(feed.changes("since", start, "limit", limit)).isEqualTo(all);
            var backwards = new ArrayList<>(feed.changes("since", start, "limit", limit, "order", "desc"));
            Collections.reverse(backwards);
            assertThat(backwards).isEqualTo(all);
        }
        assertThat(feed.page("/v1/changes", "since", start, "limit", 10)
                        .get("hasMore")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void lastMarksTheFinalMatchingEntryEvenBeyondTheRange() {
        write("insert into % values (1), (2); update % set n = 1");
        var all = feed.changes("since", start);
        String afterFirst = all.get(0).get("token").asText();

        assertThat(lastFlags(feed.changes("since", start, "op", "insert", "limit", 1)))
                .isEqualTo(".!");
        assertThat(lastFlags(feed.changes("since", start, "op", "insert", "order", "desc", "limit", 1)))
                .isEqualTo("!.");
        assertThat(lastFlags(feed.changes("since", start, "until", afterFirst))).isEqualTo(".");
        assertThat(lastFlags(feed.changes("since", start, "until", afterFirst, "order", "desc")))
                .isEqualTo(".");
    }

    @Test
    void filtersByOperationColumnAndActor() {
        String longName = "a".repeat(200);
        write("insert into % values (1), (2)");
        write("select set_config('tidemark.actor', '" + longName + "1', true); update % set v = 'x' where id = 1");
        write("select set_config('tidemark.actor', '" + longName + "2', true); update % set n = 3 where id = 2");
        write("alter table % rename v to w");
        write("delete from % where id = 1");

        assertThat(Feed.summaries(feed.changes("since", start, "op", "DELETE", "op", "ddl")))
                .containsExactly("ddl", "delete 1");
        assertThat(Feed.summaries(feed.changes("since", start, "column", "w"))).containsExactly("update 1");
        assertThat(Feed.summaries(feed.changes("since", start, "column", "v"))).containsExactly("update 1");
        assertThat(Feed.summaries(feed.changes("column", "N"))).containsExactly("update 2");
        assertThat(Feed.summaries(feed.changes("actor", longName + "2"))).containsExactly("update 2");
        feed.get("/v1/changes", "column", "nope").assertProblem(400, "invalid_request");
    }

    @Test // G4
    void aRowsHistoryShowsTheTruncateThatRemovedIt() {
        write("insert into % values (1), (2); update % set n = 1");
        write("truncate %");
        write("insert into % values (1)");

        assertThat(Feed.summaries(feed.changes("key", "{\"id\": 1}", "limit", 1)))
                .containsExactly("insert 1", "update 1", "truncate", "insert 1");
        assertThat(Feed.summaries(feed.changes("key", "{\"id\": 2}", "order", "desc")))
                .containsExactly("truncate", "update 2", "insert 2");
    }

    @Test
    void findsARowByAKeyAsPeopleTypeIt() {
        var prices = db.createTable(
                "amount numeric(8,2), code char(4), at timestamptz, big int8, primary key (code, amount, at, big)");
        db.execute("insert into " + prices.sql() + " values (1, 'zz', now(), 1)");
        api.track(prices);
        db.execute("insert into " + prices.sql() + " values (5, 'ab', '2027-01-01T00:00Z', 9007199254740993)");
        var history = new Feed(api, "table", prices);
        String key =
                "{\"big\": 9007199254740993, \"at\": \"2027-01-01T01:00:00+01:00\", \"code\": \"ab\", \"amount\": %s}";

        assertThat(history.changes("key", key.formatted("5"))).hasSize(1);
        assertThat(history.changes("key", key.formatted("5.004"))).isEmpty();
    }

    @Test
    void largeRowsEndAPageEarlyAndArriveWhole() {
        write("insert into % select i, repeat(md5(i::text), 100000) from generate_series(1, 3) i");
        write("update % set n = 1 where id = 1");

        assertThat(feed.page("/v1/changes", "since", start).get("hasMore").asBoolean())
                .isTrue();
        var entries = feed.changes("since", start);
        assertThat(Feed.summaries(entries)).containsExactly("insert 1", "insert 2", "insert 3", "update 1");
        assertThat(entries.get(3).at("/before/v").asText().equals(db.string("select repeat(md5('1'), 100000)")))
                .isTrue();
    }

    @Test // G2
    void scopesOfFewAndOfManyTablesKeepTheLogsOrder() {
        String schema = db.createSchema();
        var tables = new ArrayList<TableName>();
        for (int i = 0; i < 34; i++) {
            tables.add(db.createTable(schema, "id int primary key"));
        }
        api.put("/v1/schemas/" + schema, "{}").ok();
        var whole = new Feed(api, "schema", schema);
        var two = new Feed(api, "table", tables.get(3), "table", tables.get(1));
        String from = db.string("select to_json(clock_timestamp()) #>> '{}'");
        try (var writer = db.begin()) {
            for (int id = 0; id < 68; id++) {
                writer.insert(tables.get(id % 34), id);
                writer.insert(table, id);
            }
            writer.commit();
        }

        assertThat(whole.changes("from", from, "limit", 30).stream()
                        .map(entry -> entry.at("/key/id").asInt()))
                .hasSize(68)
                .isSorted();
        assertThat(Feed.summaries(two.changes("from", from)))
                .containsExactly("insert 1", "insert 3", "insert 35", "insert 37");
    }

    @Test
    void schemaHistoryPagesByCursor() {
        write("alter table % add a int");
        db.insert(table, 1);
        write("alter table % rename a to b");

        var history = feed.all("/v1/ddl", "cursor", "since", start, "limit", 1);

        assertThat(history)
                .extracting(item -> item.get("command").asText())
                .containsExactly("ALTER TABLE", "ALTER TABLE");
        assertThat(history.get(0).at("/diff/added/0/name").asText()).isEqualTo("a");
        assertThat(history.get(1).at("/diff/renamed/0/to").asText()).isEqualTo("b");
    }

    @Test // G6
    void theViewHasTheSameEntries() {
        write(
                "insert into % values (1, 'é'), (2, null); update % set v = 'è' where id = 1; update % set id = 3 where id = 2");
        write("alter table % add j json");
        write("update % set j = '\"\\u0000\"' where id = 1");
        write("truncate %");

        var entries = feed.changes();
        var rows = db.strings(
                "select row_to_json(c) from tidemark.changes c where \"table\" = ? order by version, position",
                table.toString());

        assertThat(rows).hasSameSizeAs(entries);
        for (int i = 0; i < rows.size(); i++) {
            var row = TestJson.parse(rows.get(i));
            for (var member : entries.get(i).properties()) {
                if (!List.of("token", "committedAt").contains(member.getKey())) {
                    String column = member.getKey().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
                    assertThat(row.get(column)).as(column).isEqualTo(member.getValue());
                }
            }
        }
    }

    private static String lastFlags(List<JsonNode> entries) {
        return String.join(
                "",
                entries.stream()
                        .map(entry -> entry.get("last").asBoolean() ? "!" : ".")
                        .toList());
    }
}
