package dev.tidemark.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows /v1/sync as an offline client does, and keeps the replica that the items add up to. Not thread-safe. */
public final class SyncClient {
    private static final int MOST_PAGES = 100_000;

    private final Object[] params;
    private final Map<String, Map<JsonNode, JsonNode>> tables = new HashMap<>();
    private TestApi api;
    private String token;
    private boolean hasMore = true;
    private boolean behind;
    private long version = -1;

    /** @param params the scope, and anything else to send with every request, as name, value, name, value */
    public SyncClient(TestApi api, Object... params) {
        this.api = api;
        this.params = params.clone();
    }

    /** Carries on with another credential, or against another replica. */
    public SyncClient through(TestApi other) {
        api = other;
        return this;
    }

    /** Pulls until {@code hasMore} is false, and returns the items of all pages. */
    public List<JsonNode> sync(Object... extraParams) {
        var items = new ArrayList<JsonNode>();
        for (int pages = 0; pages < MOST_PAGES; pages++) {
            items.addAll(page(extraParams));
            if (!hasMore) {
                return items;
            }
        }
        throw new AssertionError("The sync did not end within " + MOST_PAGES + " pages.");
    }

    /** Pulls and applies one page, and returns its items. */
    public List<JsonNode> page(Object... extraParams) {
        return apply(request(extraParams).ok());
    }

    /** Asks for the next page and does not apply it, as when the answer is lost. */
    public TestResponse request(Object... extraParams) {
        return api.get("/v1/sync", query(extraParams));
    }

    /** The parameters that ask for the next page. */
    public Object[] query(Object... extraParams) {
        var query = new ArrayList<Object>(Arrays.asList("since", token));
        query.addAll(Arrays.asList(params));
        query.addAll(Arrays.asList(extraParams));
        return query.toArray();
    }

    /** Applies a page that came from anywhere, such as a stream. */
    public List<JsonNode> apply(JsonNode page) {
        var items = new ArrayList<JsonNode>();
        for (var item : page.required("items")) {
            var rows = tables.computeIfAbsent(item.required("table").asText(), name -> new HashMap<>());
            switch (item.required("op").asText()) {
                case "upsert" -> rows.put(item.required("key"), item.required("row"));
                case "delete" -> rows.remove(item.required("key"));
                case "clear" -> rows.clear();
                case "alter" -> rows.replaceAll((key, row) -> altered(row, item));
                default -> throw new AssertionError("Unknown op in " + item);
            }
            items.add(item);
        }
        token = page.required("next").asText();
        hasMore = page.required("hasMore").asBoolean();
        behind = page.path("behind").asBoolean();
        version = hasMore ? version : page.required("version").asLong();
        return items;
    }

    private static JsonNode altered(JsonNode row, JsonNode item) {
        ObjectNode kept = row.deepCopy();
        item.path("drop").forEach(name -> kept.remove(name.asText()));
        var altered = kept.objectNode();
        kept.forEachEntry(
                (name, value) -> altered.set(item.path("rename").path(name).asText(name), value));
        item.path("set").forEachEntry(altered::set);
        return altered;
    }

    /** Drops the replica and the token, as a client does after a 410. */
    public void startOver() {
        tables.clear();
        token = null;
        hasMore = true;
    }

    public String token() {
        return token;
    }

    public boolean hasMore() {
        return hasMore;
    }

    public boolean isBehind() {
        return behind;
    }

    /** The version of the last page that had {@code hasMore: false}. */
    public long version() {
        return version;
    }

    /** The replica's rows by key. */
    public Map<JsonNode, JsonNode> rowsByKey(TableName table) {
        return Map.copyOf(tables.getOrDefault(table.toString(), Map.of()));
    }

    /** The replica's rows. Null members are left out, because rows from before a column was added do not list it. */
    public Set<JsonNode> rows(TableName table) {
        return rowsByKey(table).values().stream().map(SyncClient::withoutNulls).collect(Collectors.toSet());
    }

    /** The {@code id} of each row, in order. */
    public List<Integer> ids(TableName table) {
        return rowsByKey(table).keySet().stream()
                .map(key -> key.required("id").asInt())
                .sorted()
                .toList();
    }

    /** What {@link #rows} should be for a query whose columns are all int, text, boolean or jsonb. */
    public static Set<JsonNode> rowsOf(TestSession db, String select, Object... params) {
        return db.strings("select to_jsonb(selected) from (" + select + ") selected", params).stream()
                .map(TestJson::parse)
                .map(SyncClient::withoutNulls)
                .collect(Collectors.toSet());
    }

    /** Each item as {@code upsert 7}, {@code delete 7} or {@code clear public.orders}, for tables keyed by id. */
    public static List<String> summary(List<JsonNode> items) {
        return items.stream()
                .map(item -> item.get("op").asText() + " "
                        + (item.hasNonNull("key") ? item.get("key").path("id") : item.get("table")).asText())
                .toList();
    }

    public static JsonNode withoutNulls(JsonNode row) {
        ObjectNode copy = row.deepCopy();
        copy.properties().removeIf(member -> member.getValue().isNull());
        return copy;
    }
}
