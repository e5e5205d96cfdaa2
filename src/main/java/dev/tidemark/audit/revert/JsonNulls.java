package dev.tidemark.audit.revert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The log spells a JSON column's SQL NULL and its JSON null alike. Where SQL NULL is not allowed, it was the latter. */
final class JsonNulls {
    private static final JsonNode AS_TEXT = StoredJson.read("{\"kind\": \"text\"}", JsonNode.class);

    private final Shape shape;
    private final List<Column> documents;
    private final List<Column> required;

    JsonNulls(Connection connection, Shape shape) throws SQLException {
        this.shape = shape;
        documents = shape.capturedColumns().stream()
                .filter(column -> column.form().path("kind").asText().equals("json"))
                .filter(column -> !shape.keyColumns().contains(column))
                .toList();
        var notNull =
                Sql.list(connection, """
                select attname from pg_attribute join pg_type t on t.oid = atttypid
                 where attrelid = to_regclass(?) and (attnotnull or typnotnull)""", row -> row.getString(1), shape.name().sql());
        required = documents.stream()
                .filter(column -> notNull.contains(column.name()))
                .toList();
    }

    /** The shape to write {@link #spell}'s values with. It takes required documents as their text, which can be null's. */
    Shape shapeForWriting() {
        var body = shape.body();
        var columns = body.columns().stream()
                .map(column -> required.contains(column)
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
        for (var column : required) {
            spelled.computeIfPresent(
                    column.name(),
                    (name, json) -> StoredJson.write(
                            Objects.requireNonNullElse(shape.typeOf(column).toSqlText(json), "null")));
        }
        return spelled;
    }

    /** A sentence for each of these values that could have been either. */
    Stream<String> doubts(Map<String, String> values) {
        return documents.stream()
                .filter(column -> !required.contains(column) && "null".equals(values.get(column.name())))
                .map(column -> shape.name() + "." + Identifier.display(column.name())
                        + " gets SQL NULL. The log cannot tell whether it held that or a JSON null.");
    }
}
