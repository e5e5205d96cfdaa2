package dev.tidemark.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.CaptureCase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Documents in which an at sign stands for "schema.", and a dollar for the schema, which also names the collection. */
abstract class ConfigCase extends CaptureCase {
    TestResponse send(String yaml, Object... params) {
        return api.withHeader("Content-Type", "application/yaml").put("/v1/config", named(yaml), params);
    }

    JsonNode apply(String yaml) {
        return send(yaml).ok();
    }

    String named(String text) {
        return sql(text).replace("$", schema);
    }

    /** The test's own part of what is set up. */
    JsonNode setUp() {
        var document = api.get("/v1/config").ok();
        var own = TestJson.MAPPER.createObjectNode();
        for (String section : List.of("schemas", "tables", "collections", "subscriptions")) {
            var entries = own.putObject(section);
            document.get(section)
                    .propertyStream()
                    .filter(entry -> entry.getKey().startsWith(schema))
                    .forEach(entry -> entries.set(entry.getKey(), entry.getValue()));
        }
        return own;
    }

    /** Each as "path from to". */
    List<String> changes(JsonNode report) {
        return report.get("changes")
                .valueStream()
                .map(change -> change.get("path").asText() + " " + change.get("from") + " " + change.get("to"))
                .map(line -> line.replace(schema, "$").replace('"', '\''))
                .toList();
    }

    String history() {
        return api.get("/v1/changes", "schema", schema).items().toString();
    }

    List<JsonNode> inserted(String table) {
        return api.get("/v1/changes", "table", table(table), "op", "insert").items().stream()
                .map(entry -> entry.get("after"))
                .toList();
    }

    List<JsonNode> syncedBy(String user) {
        return api.asUser(user).get("/v1/sync", "collection", schema).items().stream()
                .flatMap(item -> Stream.ofNullable(item.get("row")))
                .toList();
    }

    @AfterEach
    void removeWhatWouldGoOnWorking() {
        apply("{\"collections\": {\"$\": false}, \"subscriptions\": {\"$\": false}}");
    }
}
