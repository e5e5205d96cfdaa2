package dev.tidemark.subscription;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One subscription, through the API. Closing deletes it. */
public record Subscribed(TestApi api, String name, JsonNode created) implements AutoCloseable {
    /** In the definition, ' stands for ", and each %s for one of the arguments. */
    public static Subscribed to(TestApi api, String definition, Object... arguments) {
        String name = TestDatabase.uniqueName("sub");
        return new Subscribed(
                api,
                name,
                api.put("/v1/subscriptions/" + name, json(definition, arguments))
                        .ok());
    }

    public static String json(String text, Object... arguments) {
        return text.replace('\'', '"').formatted(arguments);
    }

    /** Each item as its op and its key's id, if it has one. */
    public static List<String> summaries(List<JsonNode> items) {
        return items.stream()
                .map(item -> (item.get("op").asText() + " " + item.at("/key/id").asText()).strip())
                .toList();
    }

    public Subscribed through(TestApi replica) {
        return new Subscribed(replica, name, created);
    }

    public String path() {
        return "/v1/subscriptions/" + name;
    }

    public JsonNode status() {
        return api.get(path()).ok();
    }

    public String state() {
        return status().get("state").asText();
    }

    public JsonNode awaitState(String state) {
        return await().until(
                        this::status, status -> status.get("state").asText().equals(state));
    }

    public TestResponse post(String action, Object... params) {
        return api.post(path() + "/" + action, null, params);
    }

    public TestResponse rewind(String to) {
        return api.post(path() + "/rewind", Map.of("to", to));
    }

    public TestResponse read(Object... params) {
        return api.get(path() + "/changes", params);
    }

    public TestResponse ack(String token) {
        return api.post(path() + "/ack", Map.of("token", token));
    }

    /** Reads and acknowledges one page. */
    public JsonNode take(int limit) {
        JsonNode page = read("limit", limit).ok();
        ack(page.get("next").asText()).assertStatus(204);
        return page;
    }

    /** Reads and acknowledges all that there is. */
    public List<JsonNode> drain() {
        var items = new ArrayList<JsonNode>();
        JsonNode page;
        do {
            page = take(1000);
            page.get("items").forEach(items::add);
        } while (page.get("hasMore").asBoolean());
        return items;
    }

    @Override
    public void close() {
        api.delete(path()).assertStatus(204);
    }
}
