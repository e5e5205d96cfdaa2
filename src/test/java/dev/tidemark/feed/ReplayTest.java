package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random concurrent writers, checked against the tables themselves. */
@QuarkusTest
class ReplayTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private static final int WRITERS = 4;
    private static final int TRANSACTIONS = 60;
    private static final int KEYS = 120;

    /** The rows by table and key, just after the entry with this token. */
    private record State(String token, Map<String, JsonNode> rows) {}

    @Test // G1, G2
    void replayReproducesTheTablesAndNetChangesAreTheDifferenceOfAnyTwoStates() {
        Fuzz.run(1, random -> {
            var tables =
                    List.of(db.createTable("id int primary key, n int"), db.createTable("id int primary key, n int"));
            tables.forEach(api::track);
            var scope = new Object[] {"table", tables.get(0), "table", tables.get(1)};
            var reader = api.readerFromNow(scope);
            var states = new ArrayList<>(List.of(new State(reader.token(), Map.of())));

            var pool = Executors.newFixedThreadPool(WRITERS);
            var writers = CompletableFuture.allOf(random.longs(WRITERS)
                    .mapToObj(seed -> CompletableFuture.runAsync(() -> write(new Random(seed), tables), pool))
                    .toArray(CompletableFuture[]::new));
            pool.shutdown();
            for (boolean done = false; !done; ) {
                done = writers.isDone();
                reader.poll("limit", 1 + random.nextInt(200))
                        .forEach(entry -> states.add(apply(entry, states.get(states.size() - 1))));
            }
            writers.join();

            assertThat(states).hasSizeGreaterThan(500);
            assertThat(states.get(states.size() - 1).rows()).isEqualTo(rowsOf(tables));
            for (int i = 0; i < 25; i++) {
                int[] ends = random.ints(2, 0, states.size()).sorted().toArray();
                checkNetChanges(
                        new Feed(api, scope), states.get(ends[0]), states.get(ends[1]), 10 + random.nextInt(150));
            }
        });
    }

    private void write(Random random, List<TableName> tables) {
        try (var session = db.begin()) {
            session.execute("set deadlock_timeout = '10ms'; commit");
            for (int i = 0; i < TRANSACTIONS; i++) {
                try {
                    for (int left = 1 + random.nextInt(4); left > 0; left--) {
                        String statement =
                                statement(random, Fuzz.pick(random, tables).sql());
                        session.execute(
                                random.nextInt(5) == 0 ? "savepoint s; " + statement + "; rollback to s" : statement);
                    }
                    // A slow commit lets later transactions overtake this one.
                    session.execute(Fuzz.pick(
                            random,
                            List.of("commit", "commit", "commit", "select pg_sleep(0.01); commit", "rollback")));
                } catch (IllegalStateException failure) {
                    assertThat(failure).hasMessageFindingMatch("deadlock|duplicate key");
                    session.rollback();
                }
            }
        }
    }

    private static String statement(Random random, String table) {
        int from = random.nextInt(KEYS);
        String rows = "id between " + from + " and " + (from + random.nextInt(8));
        return switch (random.nextInt(6)) {
            case 0 -> "delete from " + table + " where " + rows;
            case 1 -> "update " + table + " set id = " + random.nextInt(KEYS) + " where id = " + from;
            case 2, 3 -> "update " + table + " set n = (n + 1) % 3 where " + rows;
            default ->
                "insert into " + table + " select id, 0 from generate_series(0, " + KEYS + ") id where " + rows
                        + " on conflict (id) do update set n = " + random.nextInt(3);
        };
    }

    private static State apply(JsonNode entry, State state) {
        var rows = new HashMap<>(state.rows());
        assertThat(rows.remove(idOf(entry))).as("the row before %s", entry).isEqualTo(image(entry, "before"));
        rows.computeIfAbsent(idOf(entry), id -> image(entry, "after"));
        return new State(entry.get("token").asText(), rows);
    }

    private static void checkNetChanges(Feed feed, State from, State to, int limit) {
        var differing = Stream.concat(from.rows().keySet().stream(), to.rows().keySet().stream())
                .distinct()
                .filter(id -> !Objects.equals(from.rows().get(id), to.rows().get(id)))
                .toList();

        var items = feed.netChanges("since", from.token(), "until", to.token(), "limit", limit);

        assertThat(items.stream().map(ReplayTest::idOf)).containsExactlyInAnyOrderElementsOf(differing);
        for (JsonNode item : items) {
            JsonNode before = from.rows().get(idOf(item));
            JsonNode after = to.rows().get(idOf(item));
            assertThat(image(item, "before")).isEqualTo(before);
            assertThat(image(item, "after")).isEqualTo(after);
            assertThat(item.get("op").asText())
                    .isEqualTo(before == null ? "insert" : after == null ? "delete" : "update");
        }
    }

    private Map<String, JsonNode> rowsOf(List<TableName> tables) {
        var rows = new HashMap<String, JsonNode>();
        for (TableName table : tables) {
            for (String json : db.strings("select to_json(t) from " + table.sql() + " t")) {
                JsonNode row = TestJson.parse(json);
                rows.put(table + " " + row.get("id"), row);
            }
        }
        return rows;
    }

    private static String idOf(JsonNode item) {
        return item.get("table").asText() + " " + item.at("/key/id");
    }

    private static JsonNode image(JsonNode item, String name) {
        return item.get(name).isNull() ? null : item.get(name);
    }
}
