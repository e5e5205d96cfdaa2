package dev.tidemark.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Converts between Tidemark's JSON and WatermelonDB's columns, which hold only strings, numbers and booleans. */
final class MelonValues {
    static final String ID = "id";
    static final Set<String> RESERVED = Set.of(ID, "_status", "_changed");

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern ORDINARY_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT.*");

    private final Set<String> asText;
    private final Map<Integer, Map<String, UnaryOperator<String>>> conversionsByShape = new HashMap<>();

    private MelonValues(Set<String> asText) {
        this.asText = asText;
    }

    /** {@code asText} has {@code table.column} for each number or time that the client declares as a string. */
    static MelonValues of(SyncCollection collection, List<String> asText) {
        for (String name : asText) {
            // A table that is closed or not yet shared must not stop the others.
            String[] parts = name.split("\\.", 2);
            var table = collection.ruledTables().stream()
                    .filter(ruled -> ruled.table().name().name().equals(parts[0]))
                    .findFirst()
                    .orElse(null);
            // Judged by all the rules, since one app sends the same list for users of every role.
            if (parts.length < 2
                    || (table != null
                            && table.columns().stream().map(table::nameOf).noneMatch(parts[1]::equals))) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST, "text names no column: " + name + ".", "Write it as table.column.");
            }
        }
        return new MelonValues(Set.copyOf(asText));
    }

    /** A row as a WatermelonDB record. */
    byte[] record(Shape shape, String id, byte[] stored) {
        var conversions = conversionsByShape.computeIfAbsent(
                shape.id(),
                shapeId -> shape.capturedColumns().stream()
                        .filter(column -> !shape.keyColumns().contains(column))
                        .collect(Collectors.toMap(Column::name, column -> conversion(shape, column))));
        var row = JsonRow.of(stored);
        var out = new JsonBuffer(stored.length + 16).appendAscii("{\"id\":").appendString(id);
        for (int i = 0; i < row.size(); i++) {
            var conversion = conversions.get(row.name(i));
            if (conversion != null) {
                row.writeName(i, out.append(','));
                out.append(':')
                        .append((row.isNull(i) ? "null" : conversion.apply(row.raw(i)))
                                .getBytes(StandardCharsets.UTF_8));
            }
        }
        return out.append('}').toByteArray();
    }

    /** A record's value as push takes it. */
    static String toJson(Column column, JsonNode value) {
        String kind = kind(column);
        if (value.isIntegralNumber() && value.canConvertToLong() && kind.startsWith("timestamp")) {
            String utc = Instant.ofEpochMilli(value.longValue()).toString();
            return ClientTable.quoted(kind.equals("timestamp") ? utc.substring(0, utc.length() - 1) : utc);
        }
        // What is not JSON in such a string is refused by the column's type.
        return value.isTextual() && isNested(kind) ? value.asText() : value.toString();
    }

    private UnaryOperator<String> conversion(Shape shape, Column column) {
        String kind = kind(column);
        if (isNested(kind)) {
            return ClientTable::quoted;
        }
        // A relation's column is named like this, and holds an id, which is a string.
        if (column.name().endsWith("_id") || asText.contains(shape.name().name() + "." + column.name())) {
            return json -> json.startsWith("\"") ? json : ClientTable.quoted(json);
        }
        return switch (kind) {
            case "int8", "numeric", "money" -> MelonValues::number;
            case "timestamptz" -> json -> millis(ClientTable.unquoted(json));
            case "timestamp" -> json -> millis(ClientTable.unquoted(json) + "Z");
            default -> UnaryOperator.identity();
        };
    }

    private static String number(String json) {
        String digits = ClientTable.unquoted(json);
        return NUMBER.matcher(digits).matches() ? digits : "null";
    }

    private static String millis(String utc) {
        return ORDINARY_TIME.matcher(utc).matches()
                ? String.valueOf(Instant.parse(utc).toEpochMilli())
                : "null";
    }

    private static boolean isNested(String kind) {
        return kind.equals("json") || kind.equals("array") || kind.equals("composite");
    }

    private static String kind(Column column) {
        return column.form().path("kind").asText();
    }
}
