package dev.tidemark.audit.revert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Entry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts back values that their JSON does not give back, such as a JSON null. An entry has the old text of those. */
final class ExactValues {
    /** Comes before such a text among a step's values. No compact JSON starts so. */
    static final String TEXT_MARK = " ";

    private static final JsonNode AS_TEXT = StoredJson.read("{\"kind\": \"text\"}", JsonNode.class);

    private final Shape shape;
    private final List<Column> lossy;

    ExactValues(Shape shape) {
        this.shape = shape;
        lossy = lossyColumns(shape);
    }

    /** The entry's {@code beforeText}, by the columns of {@code present}. */
    static Map<Column, JsonNode> textsBefore(Entry entry, Shape present) {
        var texts = new LinkedHashMap<Column, JsonNode>();
        for (var text : textsIn(entry.detail()).properties()) {
            columnNow(entry, text.getKey(), present).ifPresent(column -> texts.put(column, text.getValue()));
        }
        return texts;
    }

    /** The {@code beforeText} of a detail, by name. */
    static JsonNode textsIn(byte @Nullable [] detail) {
        return detail == null || detail.length == 0
                ? MissingNode.getInstance()
                : StoredJson.read(new String(detail, UTF_8), JsonNode.class).path("beforeText");
    }

    /** The columns that an update changed. A deleted row may have been replaced by one that only looks the same. */
    static Set<String> atStake(Entry entry, Shape present) {
        var columns = entry.changed() == null
                ? lossyColumns(present).stream()
                : entry.changedColumnIds().stream().flatMap(id -> present.columnById(id).stream());
        return columns.map(Column::name).collect(Collectors.toUnmodifiableSet());
    }

    /** The columns outside the key whose JSON may hide a difference. */
    List<Column> lossy() {
        return lossy;
    }

    /** The shape to write {@link #spell}'s values with. It takes the columns in question as their text. */
    Shape shapeForWriting() {
        var body = shape.body();
        var columns = body.columns().stream()
                .map(column -> lossy.contains(column)
                        ? new Column(column.id(), column.name(), column.type(), AS_TEXT, true, column.generated())
                        : column)
                .toList();
        return new Shape(shape.id(), shape.tableId(), body.with(columns));
    }

    Map<String, String> spell(Map<String, String> values) {
        var spelled = new LinkedHashMap<>(values);
        for (var column : lossy) {
            var type = shape.typeOf(column);
            spelled.computeIfPresent(column.name(), (name, value) -> {
                String text = value.startsWith(TEXT_MARK)
                        ? type.exactSqlText(value.substring(TEXT_MARK.length()))
                        : type.toSqlText(value);
                return text == null ? value : StoredJson.write(text);
            });
        }
        return spelled;
    }

    private static List<Column> lossyColumns(Shape shape) {
        return shape.capturedColumns().stream()
                .filter(column ->
                        shape.typeOf(column).canLose() && !shape.keyColumns().contains(column))
                .toList();
    }

    private static Optional<Column> columnNow(Entry entry, String name, Shape present) {
        return entry.shape().column(name).flatMap(column -> present.columnById(column.id()));
    }
}
