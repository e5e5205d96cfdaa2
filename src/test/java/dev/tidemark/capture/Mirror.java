package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ChangeReader;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * The oracle: a client that replays /v1/changes, and one that follows /v1/sync, must both equal the table as
 * PostgreSQL's own to_jsonb gives it. The replay is strict: each entry must find its {@code before}.
 */
public final class Mirror {
    private final TestDatabase db;
    private final TestApi api;
    private final ChangeReader reader;
    private final HashMap<JsonNode, JsonNode> synced = new HashMap<>();
    private final List<JsonNode> replayed = new ArrayList<>();
    private final TableName table;
    private final boolean eventTriggers;
    private String syncToken;

    /** Tracks the table. Nothing may write to it meanwhile. */
    Mirror(TestDatabase db, TestApi api, TableName table) {
        this.db = db;
        this.api = api;
        this.table = table;
        reader = api.track(table).readerFromNow();
        eventTriggers = describe().get("ddlSource").asText().equals("event_triggers");
        replayed.addAll(stored());
        followSync();
    }

    /** Checks both clients, and returns the entries since the last check. */
    public List<JsonNode> check() {
        var entries = reader.poll();
        // Without event triggers, a reset follows the rows that were sealed with it.
        boolean mustReload = !eventTriggers && entries.stream().anyMatch(entry -> entry.hasNonNull("reason"));
        for (JsonNode entry : entries) {
            mustReload |= entry.get("op").asText().equals("reset");
            if (!mustReload) {
                replay(entry);
            }
        }
        var stored = stored();
        if (mustReload) {
            replayed.clear();
            replayed.addAll(stored);
        }
        assertThat(replayed).as("replayed").containsExactlyInAnyOrderElementsOf(stored);
        if (followSync()) {
            assertThat(synced.values().stream().map(Mirror::comparable).map(Mirror::withoutNulls))
                    .as("synced")
                    .containsExactlyInAnyOrderElementsOf(stored);
        }
        return entries;
    }

    public List<String> checkOps() {
        return ops(check());
    }

    public static List<String> ops(List<JsonNode> entries) {
        return entries.stream()
                .map(entry -> entry.hasNonNull("reason")
                        ? entry.get("reason").asText()
                        : entry.get("op").asText())
                .toList();
    }

    private void replay(JsonNode entry) {
        String op = entry.get("op").asText();
        if (op.equals("update") || op.equals("delete")) {
            assertThat(replayed.remove(withoutNulls(comparable(entry.get("before")))))
                    .as("the replay has the row before %s", entry)
                    .isTrue();
        }
        if (op.equals("update") || op.equals("insert")) {
            replayed.add(withoutNulls(comparable(entry.get("after"))));
        } else if (op.equals("truncate")) {
            replayed.clear();
        } else if (op.equals("ddl")) {
            replayed.forEach(row -> migrate((ObjectNode) row, entry.get("diff")));
        }
    }

    private static void migrate(ObjectNode row, JsonNode diff) {
        diff.path("dropped").forEach(column -> row.remove(column.get("name").asText()));
        var renamed = new HashMap<String, JsonNode>();
        for (JsonNode renaming : diff.path("renamed")) {
            JsonNode value = row.remove(renaming.get("from").asText());
            if (value != null) {
                renamed.put(renaming.get("to").asText(), value);
            }
        }
        row.setAll(renamed);
        for (JsonNode label : diff.path("relabelled")) {
            String column = label.get("name").asText();
            if (row.has(column)) {
                row.set(column, relabelled(row.get(column), label));
            }
        }
        for (JsonNode column : diff.path("added")) {
            if (column.hasNonNull("value")) {
                row.set(column.get("name").asText(), comparable(column.get("value")));
            }
        }
    }

    private static JsonNode relabelled(JsonNode value, JsonNode label) {
        if (value instanceof ArrayNode array) {
            return array.arrayNode()
                    .addAll(array.valueStream()
                            .map(element -> relabelled(element, label))
                            .toList());
        }
        return value.equals(label.get("from")) ? label.get("to") : value;
    }

    /** Returns false for a table without a key, which cannot be synced. */
    private boolean followSync() {
        JsonNode page;
        do {
            var response = syncToken == null
                    ? api.get("/v1/sync", "table", table)
                    : api.get("/v1/sync", "table", table, "since", syncToken);
            if (response.status() == 422) {
                assertThat(describe().get("key").isNull()).isTrue();
                return false;
            }
            page = response.ok();
            for (JsonNode item : page.get("items")) {
                switch (item.get("op").asText()) {
                    case "clear" -> synced.clear();
                    case "delete" -> synced.remove(item.get("key"));
                    default -> synced.put(item.get("key"), item.get("row"));
                }
            }
            syncToken = page.get("next").asText();
        } while (page.get("hasMore").asBoolean());
        return true;
    }

    private JsonNode describe() {
        return api.get("/v1/tables/" + TestApi.encode(table)).ok();
    }

    private List<JsonNode> stored() {
        return db.strings("select to_jsonb(mirrored.*) from " + table.sql() + " mirrored").stream()
                .map(TestJson::parse)
                .map(Mirror::comparable)
                .map(Mirror::withoutNulls)
                .toList();
    }

    /** A row from before a nullable column was added lacks it, which is as good as null. */
    private static JsonNode withoutNulls(JsonNode row) {
        ((ObjectNode) row).properties().removeIf(member -> member.getValue().isNull());
        return row;
    }

    /** to_jsonb gives numbers where the API gives strings of digits. */
    private static JsonNode comparable(JsonNode value) {
        if (value instanceof ObjectNode object) {
            var copy = object.objectNode();
            object.properties().forEach(member -> copy.set(member.getKey(), comparable(member.getValue())));
            return copy;
        } else if (value instanceof ArrayNode array) {
            var copy = array.arrayNode();
            array.forEach(element -> copy.add(comparable(element)));
            return copy;
        }
        return value.isNumber() ? TextNode.valueOf(value.decimalValue().toPlainString()) : value;
    }
}
