package dev.tidemark.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ChangeReader;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A tracked table {@code @t} in a schema of its own, for which an at sign stands. */
public final class Migrated {
    /** The table's rows at one token. */
    public record Copy(String token, List<JsonNode> rows) {}

    public final TableName table;
    private final TestDatabase db;
    private final TestApi api;
    private final ChangeReader reader;

    public Migrated(TestDatabase db, TestApi api, String creation) {
        this(db, api, creation, "{}");
    }

    Migrated(TestDatabase db, TestApi api, String creation, String options) {
        this.db = db;
        this.api = api;
        table = new TableName(db.createSchema(), "t");
        run(creation);
        reader = api.track(table, json(options).toString()).readerFromNow();
    }

    public static JsonNode json(String singleQuoted) {
        return TestJson.parse(singleQuoted.replace('\'', '"'));
    }

    String sql(String statements) {
        return statements.replace("@", table.schema() + ".");
    }

    public void run(String statements) {
        db.execute(sql(statements));
    }

    /** Returns the transaction's version. */
    long commit(String statements) {
        run(statements);
        var entries = entries();
        return entries.get(entries.size() - 1).get("version").asLong();
    }

    /** Those since the last call. */
    List<JsonNode> entries() {
        return reader.poll();
    }

    /** The entries since the last call, each as its operation, or as a reset's reason and columns. */
    public List<String> ops() {
        return entries().stream()
                .map(entry -> entry.has("reason")
                        ? entry.get("reason").asText() + names(entry.path("columns"))
                        : entry.get("op").asText())
                .toList();
    }

    public List<String> resets() {
        return ops().stream()
                .filter(op -> !List.of("insert", "update", "delete", "truncate", "ddl")
                        .contains(op))
                .toList();
    }

    public Copy copy() {
        var rows = get("/v1/rows").items().stream().map(item -> item.get("row")).toList();
        return new Copy(get("/v1/token").ok().get("token").asText(), rows);
    }

    /** Asserts that the past state equals the copy but for unknown columns, and returns those as id.column. */
    public List<String> unknownInPast(Copy copy) {
        var items = get("/v1/rows", "token", copy.token()).items();
        assertThat(items).hasSameSizeAs(copy.rows());
        var unknown = new TreeSet<String>();
        for (int i = 0; i < items.size(); i++) {
            ObjectNode expected = copy.rows().get(i).deepCopy();
            for (JsonNode column : items.get(i).path("unknown")) {
                expected.remove(column.asText());
                unknown.add(expected.path("id").asText() + "." + column.asText());
            }
            assertThat(items.get(i).get("row")).isEqualTo(expected);
        }
        return List.copyOf(unknown);
    }

    /** Each item's op, key, before, after, changed and unknown. */
    List<JsonNode> netChanges(Copy since) {
        return get("/v1/net-changes", "since", since.token()).items().stream()
                .<JsonNode>map(item -> ((ObjectNode) item).retain("op", "key", "before", "after", "changed", "unknown"))
                .toList();
    }

    TestResponse row(int id, Object... moment) {
        return get(
                "/v1/rows",
                Stream.concat(Stream.of("key", "{\"id\": " + id + "}"), Stream.of(moment))
                        .toArray());
    }

    TestResponse revert(long version) {
        return api.post("/v1/transactions/" + version + "/revert", null);
    }

    List<String> stored() {
        return db.strings(sql("select stored::text from @t stored order by id"));
    }

    TestResponse get(String path, Object... params) {
        var query = new ArrayList<Object>(List.of("table", table));
        query.addAll(Arrays.asList(params));
        return api.get(path, query.toArray());
    }

    private static String names(JsonNode columns) {
        var names = new StringBuilder();
        columns.forEach(column -> names.append(' ').append(column.asText()));
        return names.toString();
    }
}
