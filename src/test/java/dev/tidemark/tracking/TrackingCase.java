package dev.tidemark.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.CaptureCase;
import java.util.List;

/** Shorthand for the calls that set and show options. Bodies are JSON with single quotes. */
abstract class TrackingCase extends CaptureCase {
    JsonNode put(String table, String options) {
        return api.put(path(table(table)), json(options)).ok();
    }

    JsonNode putSchema(String options) {
        return api.put("/v1/schemas/" + schema, json(options)).ok();
    }

    JsonNode info(String table) {
        return api.get(path(table(table))).ok();
    }

    /** Each as "column reason". */
    List<String> leftOut(String table) {
        return info(table)
                .required("leftOut")
                .valueStream()
                .map(out -> out.get("column").asText() + " " + out.get("reason").asText())
                .toList();
    }

    String retention(String table) {
        return info(table).required("effectiveRetention").asText();
    }

    /** All that the schema's tables have logged. */
    String history() {
        return api.get("/v1/changes", "schema", schema).items().toString();
    }

    List<String> skipped(JsonNode answer) {
        return answer.required("skipped")
                .valueStream()
                .map(table -> table.get("reason").asText().replace(schema + ".", ""))
                .toList();
    }

    static String json(String singleQuoted) {
        return singleQuoted == null ? null : singleQuoted.replace('\'', '"');
    }
}
