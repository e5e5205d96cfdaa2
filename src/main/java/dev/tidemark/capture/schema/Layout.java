package dev.tidemark.capture.schema;

import dev.tidemark.catalog.StoredJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns behind a row image, as {@code tidemark.layout_of} saw them at the time of the write.
 *
 * @param relation the table, or the root of the partition, that was written
 * @param fields in the image's order
 */
public record Layout(long relation, String schema, String name, List<Field> fields) {
    /** A column, under its number in the root table. */
    public record Field(int number, String name, long typeId) {}

    /**
     * The form that writers send.
     *
     * @param types in hexadecimal: a count, then each field's type and a length, four bytes each
     * @param numbered the root's column names by number, with null for a dropped one
     */
    private record Sent(
            long relation, List<String> table, List<String> names, String types, List<@Nullable String> numbered) {}

    private static final int HEX_DIGITS = 8;

    public static Layout parse(String json) {
        // Format 1 stored this record itself. Its text begins with "name", where today's begins with "relation".
        if (json.startsWith("{\"name\"")) {
            return StoredJson.read(json, Layout.class);
        }
        Sent sent = StoredJson.read(json, Sent.class);
        var numbers = new HashMap<@Nullable String, Integer>();
        for (int number = 1; number <= sent.numbered().size(); number++) {
            numbers.put(sent.numbered().get(number - 1), number);
        }
        var fields = new ArrayList<Field>();
        for (String name : sent.names()) {
            int typeAt = (1 + 2 * fields.size()) * HEX_DIGITS;
            long typeId = HexFormat.fromHexDigitsToLong(sent.types(), typeAt, typeAt + HEX_DIGITS);
            fields.add(new Field(numbers.getOrDefault(name, 0), name, typeId));
        }
        return new Layout(sent.relation(), sent.table().get(0), sent.table().get(1), fields);
    }

    public boolean matches(Definition definition) {
        var present = Set.copyOf(fields);
        return fields.size() == definition.columns().size()
                && (definition.partitioned() || name.equals(definition.name()))
                && definition.columns().stream().allMatch(column -> present.contains(column.field()));
    }

    public int fieldOf(String column) {
        return fields.stream().map(Field::name).toList().indexOf(column);
    }
}
