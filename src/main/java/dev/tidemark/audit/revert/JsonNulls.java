package dev.tidemark.audit.revert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Entry;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a JSON null back as one. Rows spell it like SQL NULL, so an entry names the columns that held it. */
final class JsonNulls {
    /** Stands for a JSON null among a step's values. No compact JSON is spelt so. */
    static final String MARK = " null";

    private static final JsonNode AS_TEXT = StoredJson.read("{\"kind\": \"text\"}", JsonNode.class);

    private final Shape shape;
    private final List<Column> documents;

    JsonNulls(Shape shape) {
        this.shape = shape;
        documents = shape.capturedColumns().stream()
                .filter(column -> column.holdsJson() && !shape.keyColumns().contains(column))
                .toList();
    }

    /** The columns that held a JSON null before the entry, under their names in {@code present}. */
    static Set<String> before(Entry entry, Shape present) {
        var names = new HashSet<String>();
        if (entry.detail() != null) {
            for (var name : StoredJson.read(new String(entry.detail(), UTF_8), JsonNode.class)
                    .path("beforeJsonNulls")) {
                entry.shape()
                        .column(name.asText())
                        .flatMap(column -> present.columnById(column.id()))
                        .ifPresent(column -> names.add(column.name()));
            }
        }
        return names;
    }

    /** The shape to write {@link #spell}'s values with. It takes documents as their text, which can be null's. */
    Shape shapeForWriting() {
        var body = shape.body();
        var columns = body.columns().stream()
                .map(column -> documents.contains(column)
                        ? new Column(column.id(), column.name(), column.type(), AS_TEXT, true, column.generated())
                        : column)
                .toList();
        return new Shape(
                shape.id(),
                shape.tableId(),
                new Shape.Body(body.schema(), body.name(), body.partitioned(), body.capture(), columns, body.key()));
    }

    Map<String, String> spell(Map<String, String> values) {
        var spelled = new LinkedHashMap<>(values);
        for (var column : documents) {
            spelled.computeIfPresent(column.name(), (name, json) -> {
                String text = json.equals(MARK) ? "null" : shape.typeOf(column).toSqlText(json);
                return text == null ? json : StoredJson.write(text);
            });
        }
        return spelled;
    }
}
