package dev.tidemark.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Follows /v1/changes as a client does: each poll returns what was committed since the one before. */
public final class ChangeReader {
    private final TestApi api;
    private final Object[] scope;
    private String token;

    ChangeReader(TestApi api, Object... scope) {
        this.api = api;
        this.scope = scope.clone();
        this.token = api.get("/v1/token", scope).ok().required("token").asText();
    }

    public String token() {
        return token;
    }

    /** Reads pages until there are no more, with these extra query parameters. */
    public List<JsonNode> poll(Object... params) {
        var entries = new ArrayList<JsonNode>();
        JsonNode page;
        do {
            var query = new ArrayList<Object>(List.of("since", token));
            query.addAll(Arrays.asList(scope));
            query.addAll(Arrays.asList(params));
            page = api.get("/v1/changes", query.toArray()).ok();
            page.required("items").forEach(entries::add);
            token = page.required("next").asText();
        } while (page.required("hasMore").asBoolean());
        return entries;
    }

    /** The {@code id} in the key of each new entry that has one. */
    public List<Integer> pollKeys() {
        return poll().stream()
                .filter(entry -> entry.hasNonNull("key"))
                .map(entry -> entry.get("key").required("id").asInt())
                .toList();
    }

    public List<String> pollOps() {
        return poll().stream().map(entry -> entry.required("op").asText()).toList();
    }
}
