package dev.tidemark.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The oracle for past states and net changes: copies of a small table, each read while it was the present. */
public final class PastCopies {
    private record Copy(String token, Map<JsonNode, JsonNode> rowsByKey) {}

    private static final int KEYS_ASKED = 3;

    private final TestApi api;
    private final TableName table;
    private final List<Copy> copies = new ArrayList<>();

    public PastCopies(TestApi api, TableName table) {
        this.api = api;
        this.table = table;
    }

    /** Nothing may write to the table meanwhile. A table without a key has no past states, and is passed over. */
    public void keep() {
        var present = api.get("/v1/rows", "table", table);
        if (present.status() != 422) {
            var rows = new HashMap<JsonNode, JsonNode>();
            present.items().forEach(item -> rows.put(item.get("key"), item.get("row")));
            copies.add(new Copy(api.readerFromNow("table", table).token(), rows));
        }
    }

    /** Checks each copy against the past state and the net changes that end there, and returns how many were whole. */
    public int check() {
        int whole = 0;
        for (int i = 0; i < copies.size(); i++) {
            whole += checkPastState(copies.get(i)) ? 1 : 0;
            if (i > 0) {
                checkNetChanges(copies.get(i - 1), copies.get(i));
            }
        }
        return whole;
    }

    private boolean checkPastState(Copy copy) {
        var later = api.get("/v1/changes", "table", table, "since", copy.token(), "limit", 50_000)
                .items();
        if (later.stream()
                .anyMatch(
                        entry -> resetsTable(entry) || entry.get("op").asText().equals("truncate"))) {
            api.get("/v1/rows", "table", table, "token", copy.token()).assertProblem(410, "history_incomplete");
            copy.rowsByKey().keySet().stream().limit(KEYS_ASKED).forEach(key -> {
                var answer = api.get("/v1/rows", "table", table, "token", copy.token(), "key", key);
                if (answer.status() != 410) {
                    assertThat(answer.items()).singleElement().satisfies(item -> assertKnownPart(item, "row", copy));
                }
            });
            return false;
        }
        var items = api.get("/v1/rows", "table", table, "token", copy.token()).items();
        assertThat(items)
                .map(item -> item.get("key"))
                .containsExactlyInAnyOrderElementsOf(copy.rowsByKey().keySet());
        items.forEach(item -> assertKnownPart(item, "row", copy));
        long lost = later.stream()
                .mapToLong(entry ->
                        entry.path("columns").size() + entry.at("/diff/dropped").size())
                .sum();
        assertThat(items)
                .allMatch(item -> item.path("unknown").size() <= lost, "has no more unknown columns than were lost");
        return true;
    }

    private void checkNetChanges(Copy start, Copy end) {
        Object[] range = {"table", table, "since", start.token(), "until", end.token(), "limit", 50_000};
        if (api.get("/v1/changes", range).items().stream().noneMatch(PastCopies::resetsTable)) {
            for (JsonNode item : api.get("/v1/net-changes", range).items()) {
                if (item.hasNonNull("after")) {
                    assertKnownPart(item, "after", end);
                } else {
                    assertThat(end.rowsByKey()).doesNotContainKey(item.get("key"));
                }
            }
        }
    }

    private static void assertKnownPart(JsonNode item, String member, Copy copy) {
        assertThat(copy.rowsByKey()).containsKey(item.get("key"));
        ObjectNode expected = copy.rowsByKey().get(item.get("key")).deepCopy();
        item.path("unknown").forEach(column -> {
            if (!item.get(member).has(column.asText())) {
                expected.remove(column.asText());
            }
        });
        assertThat(item.get(member)).as("%s at %s", item, copy.token()).isEqualTo(expected);
    }

    private static boolean resetsTable(JsonNode entry) {
        return entry.has("reason") && !entry.has("columns");
    }
}
