package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A phone in the simulation. It edits offline, loses answers and retries, and checks every page against the world. */
final class Device {
    private static final int MOST_PULLS_UNDER_CHURN = 150;

    /** The answer to each transaction that writes a title. The title is the transaction's id. */
    final Map<String, String> statusByTitle = new HashMap<>();

    private final World world;
    private final Random random;
    private final String id;
    private final String user;
    private final TestApi api;
    private final SyncClient client;
    private final List<Map<String, Object>> outbox = new ArrayList<>();

    Device(World world, Random random, TestApi admin, int number) {
        this.world = world;
        this.random = random;
        id = "device-" + number;
        user = World.USERS.get(number % World.USERS.size());
        api = admin.asUser(user);
        client = new SyncClient(api, "collection", world.app.name, "features", number % 2 == 0 ? "alter" : null);
    }

    void edit() {
        int rowId = world.newId();
        String title = "edit " + rowId;
        var rows = world.replicaOf(client).stream()
                .sorted(Comparator.comparing(row -> row.get("id").asInt()))
                .toList();
        int choice = rows.isEmpty() ? random.nextInt(2) : random.nextInt(7);
        var mutation = switch (choice) {
            case 0 -> insert(world.app.todos, Map.of("id", rowId, "owner", user, "title", title));
            case 1 ->
                insert(world.app.docs, Map.of("id", rowId, "project", random.nextInt(World.PROJECTS), "title", title));
            case 2 -> change(Fuzz.pick(random, rows), null);
            default -> change(Fuzz.pick(random, rows), title);
        };
        outbox.add(Map.of("id", choice == 2 ? "delete " + rowId : title, "mutations", List.of(mutation)));
    }

    /** One transaction at a time, so that the world notes each commit. */
    void push(boolean answerIsLost) {
        for (var transaction : List.copyOf(outbox)) {
            var body = Map.of(
                    "collection",
                    world.app.name,
                    "clientId",
                    world.app.name + id,
                    "transactions",
                    List.of(transaction));
            var result = api.post("/v1/push", body).ok().at("/results/0");
            world.note();
            String status = result.get("status").asText();
            if (answerIsLost || status.equals("retry")) {
                return;
            }
            outbox.remove(transaction);
            if (result.get("id").asText().startsWith("edit")) {
                statusByTitle.put(result.get("id").asText(), status);
            }
        }
    }

    void pullPage(int limit, boolean answerIsLost) {
        var page = client.request("limit", limit).ok();
        assertThat(page.get("items").size()).isLessThanOrEqualTo(limit);
        for (var item : page.get("items")) {
            assertThat(world.wasEverVisible(user, item))
                    .as("%s could see %s", user, item)
                    .isTrue();
            assertThat(item.has("row")
                            && world.isHiddenNow(user, item.at("/key/id").asInt()))
                    .as("%s has lost access to %s", user, item)
                    .isFalse();
        }
        if (!answerIsLost) {
            client.apply(page);
            if (!client.hasMore() && !client.isBehind()) {
                assertThat(world.replicaOf(client))
                        .as("%s was not told that it is behind", id)
                        .containsExactlyInAnyOrderElementsOf(world.view(user));
            }
        }
        if (!client.hasMore()) {
            assertThat(world.replicaOf(client))
                    .as("%s at version %s", id, client.version())
                    .containsExactlyInAnyOrderElementsOf(world.viewAt(client.version(), user));
        }
    }

    void catchUp(int limit) {
        do {
            pullPage(limit, false);
        } while (client.hasMore() || client.isBehind());
    }

    /** More than a page of rows is taken from the user between every two pulls, for as long as it takes. */
    void catchUpUnderChurn(int limit) {
        int pulls = 0;
        do {
            assertThat(++pulls).as("pulls of %s under churn", id).isLessThan(MOST_PULLS_UNDER_CHURN);
            world.churn(user, limit + 1);
            pullPage(limit, false);
        } while (client.hasMore());
    }

    void assertUpToDate() {
        assertThat(outbox).isEmpty();
        assertThat(world.replicaOf(client)).as(id).containsExactlyInAnyOrderElementsOf(world.view(user));
    }

    private static Map<String, Object> insert(Object table, Map<String, Object> values) {
        return Map.of("table", table, "op", "insert", "values", values);
    }

    /** A null title deletes the row. */
    private Map<String, Object> change(JsonNode row, String title) {
        var table = row.has("owner") ? world.app.todos : world.app.docs;
        var key = Map.of("id", row.get("id"));
        if (title == null) {
            return Map.of("table", table, "op", "delete", "key", key, "base", row);
        }
        var base = Map.of("title", row.get("title"));
        return Map.of("table", table, "op", "update", "key", key, "values", Map.of("title", title), "base", base);
    }
}
