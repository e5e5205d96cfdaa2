package dev.tidemark.subscription;

import static dev.tidemark.subscription.Subscribed.json;
import static dev.tidemark.subscription.Subscribed.summaries;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.feed.OneTable;
import io.quarkus.test.junit.QuarkusTest;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class SnapshotTest extends OneTable {
    @Test
    void rowsComeAsTheyWereAndTheStreamGoesOnFromThere() {
        write("insert into % select n, 'old' from generate_series(1, 4) n");
        try (var subscribed = subscribe("")) {
            assertThat(subscribed.state()).isEqualTo("snapshotting");
            assertThat(subscribed.read("limit", 1).items())
                    .isEqualTo(subscribed.read("limit", 1).items());
            subscribed.take(1);
            write("update % set v = 'new' where id = 3; delete from % where id = 4; insert into % values (5)");

            var items = subscribed.drain();
            assertThat(summaries(items))
                    .containsExactly("snapshot 2", "snapshot 3", "snapshot 4", "update 3", "delete 4", "insert 5");
            assertThat(items.get(1).at("/after/v").asText()).isEqualTo("old");
            assertThat(items).extracting(item -> item.get("id").asText()).doesNotHaveDuplicates();
            assertThat(subscribed.state()).isEqualTo("active");
            subscribed.ack(items.get(5).get("token").asText()).assertProblem(400, "invalid_token");
        }
    }

    @Test
    void rowsComeAgainAfterAResetAndAfterARewind() {
        write("insert into % values (1)");
        try (var subscribed = subscribe(", 'op': ['insert']")) {
            subscribed.drain();
            api.delete("/v1/tables/" + table).ok();
            write("insert into % values (2)");
            assertThat(summaries(subscribed.drain())).containsExactly("reset");
            api.track(table);
            write("insert into % values (3)");
            assertThat(summaries(subscribed.drain())).containsExactly("reset", "snapshot 1", "snapshot 2", "insert 3");

            subscribed.rewind("snapshot").ok();
            assertThat(summaries(subscribed.drain()))
                    .containsExactly("reset", "snapshot 1", "snapshot 2", "snapshot 3");
        }
    }

    @Test
    void anExcludedOrSecretColumnIsNeverSent() {
        write("alter table % add password text, add salary text, add diagnosis text");
        api.track(table, json("{'excludeColumns': ['salary']}"));
        write("insert into % select n, 'v', n, 'hidden-1', 'hidden-2', 'hidden-3' from generate_series(1, 2) n");
        try (var subscribed = subscribe(", 'op': ['delete']")) {
            write("update % set diagnosis = 'hidden-4'");
            api.track(table, json("{'excludeColumns': ['salary', 'diagnosis']}"));

            var items = subscribed.drain();
            assertThat(summaries(items)).startsWith("snapshot 1", "snapshot 2");
            assertThat(items.toString()).contains("\"v\":\"v\"").doesNotContain("hidden");
        }
    }

    @Test
    void aTableWithoutValuesGivesKeysAndOneWithoutAKeyAGap() {
        String schema = db.createSchema();
        var keysOnly = db.createTable(schema, "id int primary key, v text");
        var keyless = db.createTable(schema, "v text");
        db.insert(keysOnly, 1, "hidden");
        api.track(keysOnly, json("{'capture': 'keys'}"));
        api.track(keyless);
        api.put("/v1/subscriptions/keyless", json("{'tables': ['%s'], 'start': 'snapshot'}", keyless))
                .assertProblem(422, "key_required");

        try (var subscribed = Subscribed.to(api, "{'schema': '%s', 'start': 'Snapshot'}", schema)) {
            var items = subscribed.drain();
            assertThat(summaries(items)).containsExactly("snapshot 1");
            assertThat(items.toString()).doesNotContain("hidden");
            assertThat(subscribed.status().at("/gaps/0/reason").asText()).isEqualTo("no_key");

            write("insert into % values (7); alter table % set schema " + schema);
            assertThat(summaries(subscribed.drain())).contains("insert 7");
        }
    }

    @Test
    void filtersOnRowsApply() {
        write("insert into % values (1, 'a', 1), (2, 'a', 9), (3, 'b', 9)");
        try (var byValue = subscribe(", 'where': {'n': {'equals': 9}}, 'actor': 'nobody'");
                var byKey = subscribe(", 'key': {'id': 3}")) {
            assertThat(summaries(byValue.drain())).containsExactly("snapshot 2", "snapshot 3");
            assertThat(summaries(byKey.drain())).containsExactly("snapshot 3");

            api.put(
                            byValue.path(),
                            json("{'tables': ['%s'], 'start': 'snapshot', 'where': {'n': {'equals': 1}}}", table))
                    .ok();
            assertThat(summaries(byValue.drain())).containsExactly("reset", "snapshot 1");
        }
    }

    @Test
    void aTableThatComesBackIntoTheScopeIsEmptiedFirst() {
        var other = db.createTable("id int primary key");
        api.track(other);
        write("insert into % values (1), (2)");
        try (var subscribed = subscribe("")) {
            subscribed.drain();
            api.put(subscribed.path(), json("{'tables': ['%s'], 'start': 'snapshot'}", other))
                    .ok();
            write("delete from % where id = 1");
            assertThat(subscribed.drain()).isEmpty();

            api.put(subscribed.path(), json("{'tables': ['%s', '%s'], 'start': 'snapshot'}", table, other))
                    .ok();
            assertThat(summaries(subscribed.drain())).containsExactly("reset", "snapshot 2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"now", "snapshot"})
    void aNewSnapshotIsNoOlderThanAPageThatWasNotAcknowledged(String begin) {
        write("insert into % values (1, 'v', 1)");
        try (var subscribed = Subscribed.to(api, "{'tables': ['%s'], 'start': '%s'}", table, begin)) {
            var items = subscribed.drain();
            write("update % set n = 2");
            items.addAll(subscribed.read().items());
            api.put(subscribed.path(), json("{'tables': ['%s'], 'start': 'snapshot', 'key': {'id': 1}}", table))
                    .ok();
            assertThat(subscribed.state()).isEqualTo("snapshotting");
            items.addAll(subscribed.drain());

            var seen = new HashSet<JsonNode>();
            var copy = new TreeMap<Integer, Integer>();
            items.stream().filter(item -> seen.add(item.get("id"))).forEach(item -> apply(item, copy));
            assertThat(copy).isEqualTo(Map.of(1, 2));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aCopyEqualsItsTableWhateverHappensMeanwhile(int seed) {
        var random = new Random(seed);
        var copy = new TreeMap<Integer, Integer>();
        write("insert into % select n, 'v', 0 from generate_series(1, 30) n");
        try (var subscribed = subscribe("")) {
            for (int step = 1; step <= 14; step++) {
                int id = random.nextInt(30);
                write(
                        switch (random.nextInt(7)) {
                            case 0 ->
                                "truncate %; insert into % select n, 'v', " + step + " from generate_series(5, 25) n";
                            case 1 -> "alter table % alter n type int using n + 1";
                            case 2 -> "update % set id = id + " + 100 * step + " where id = " + id;
                            case 3, 4 -> "delete from % where id between " + id + " and " + (id + 2);
                            default ->
                                "insert into % values (" + id + ", 'v', -1) on conflict (id) do update set n = " + step;
                        });
                subscribed.take(4).get("items").forEach(item -> apply(item, copy));
            }
            subscribed.drain().forEach(item -> apply(item, copy));
        }
        assertThat(copy.entrySet().stream().map(Object::toString))
                .containsExactlyElementsOf(db.strings("select id || '=' || n from " + table + " order by id"));
    }

    private static void apply(JsonNode item, Map<Integer, Integer> copy) {
        switch (item.get("op").asText()) {
            case "truncate", "reset" -> copy.clear();
            case "delete" -> copy.remove(item.at("/key/id").asInt());
            case "ddl" -> {}
            default -> copy.put(item.at("/key/id").asInt(), item.at("/after/n").asInt());
        }
    }

    private Subscribed subscribe(String more) {
        return Subscribed.to(api, "{'tables': ['%s'], 'start': 'snapshot'" + more + "}", table);
    }
}
