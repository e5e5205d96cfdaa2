package dev.tidemark.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Steps that the audit tests share. */
record Shop(TestDatabase db, TestApi api) {
    TableName tracked(String columns) {
        var table = db.createTable(columns);
        api.track(table);
        return table;
    }

    /** Runs statements as one transaction, with {@code %1$s} and on for the tables. Returns its version. */
    long commit(String sql, TableName... tables) {
        db.execute(sql.formatted(Arrays.stream(tables).map(TableName::sql).toArray()));
        return api.get("/v1/transactions", "table", tables[0], "order", "desc", "limit", 1)
                .items()
                .get(0)
                .get("version")
                .asLong();
    }

    String token(TableName table) {
        return api.get("/v1/token", "table", table).ok().get("token").asText();
    }

    /** The table's rows as JSON, by PostgreSQL's own account. */
    List<JsonNode> stored(TableName table) {
        return db.strings("select to_json(t)::text from " + table.sql() + " t order by id").stream()
                .map(TestJson::parse)
                .toList();
    }

    /** Every item of a list that pages by cursor. */
    List<JsonNode> all(String path, Object... params) {
        return all(() -> {}, path, params);
    }

    List<JsonNode> all(Runnable betweenPages, String path, Object... params) {
        var items = new ArrayList<JsonNode>();
        String cursor = null;
        do {
            var query = new ArrayList<>(Arrays.asList(params));
            Collections.addAll(query, "cursor", cursor);
            var page = api.get(path, query.toArray()).ok();
            page.get("items").forEach(items::add);
            cursor = page.get("hasMore").asBoolean() ? page.get("next").asText() : null;
            betweenPages.run();
        } while (cursor != null);
        return items;
    }

    TestResponse erase(TableName table, Object id, String fields) {
        return api.post(
                "/v1/erasures", "{\"table\": \"" + table + "\", \"key\": {\"id\": " + id + "}, " + fields + "}");
    }

    TestApi auditorOf(TableName table) {
        return api.withNewKey(Map.of("role", "auditor", "tables", List.of(table.toString())));
    }

    static JsonNode json(String singleQuoted) {
        return TestJson.parse(singleQuoted.replace('\'', '"'));
    }
}
