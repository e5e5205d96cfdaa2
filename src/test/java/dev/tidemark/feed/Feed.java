package dev.tidemark.feed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The read calls of one scope. Parameters are name, value, name, value. */
public final class Feed {
    private final TestApi api;
    private final List<Object> scope;

    public Feed(TestApi api, Object... scope) {
        this.api = api;
        this.scope = List.of(scope);
    }

    /** Each item as its op and, if it has one, its key's id. */
    public static List<String> summaries(List<JsonNode> items) {
        return items.stream()
                .map(item -> (item.get("op").asText() + " " + item.at("/key/id").asText()).strip())
                .toList();
    }

    public Object[] query(Object... params) {
        var query = new ArrayList<>(scope);
        query.addAll(Arrays.asList(params));
        return query.toArray();
    }

    public TestResponse get(String path, Object... params) {
        return api.get(path, query(params));
    }

    public JsonNode page(String path, Object... params) {
        return get(path, params).ok();
    }

    public String token() {
        return page("/v1/token").required("token").asText();
    }

    public List<JsonNode> changes(Object... params) {
        return all("/v1/changes", Arrays.asList(params).contains("desc") ? "cursor" : "since", params);
    }

    public List<JsonNode> netChanges(Object... params) {
        return all("/v1/net-changes", "cursor", params);
    }

    /** The items of all pages, sending {@code next} back as the named parameter. */
    public List<JsonNode> all(String path, String resumeAs, Object... params) {
        var query = new ArrayList<>(Arrays.asList(params));
        if (!query.contains(resumeAs)) {
            query.addAll(Arrays.asList(resumeAs, null));
        }
        var items = new ArrayList<JsonNode>();
        JsonNode page;
        do {
            page = page(path, query.toArray());
            page.required("items").forEach(items::add);
            query.set(query.indexOf(resumeAs) + 1, page.required("next").asText());
        } while (page.required("hasMore").asBoolean());
        return items;
    }
}
