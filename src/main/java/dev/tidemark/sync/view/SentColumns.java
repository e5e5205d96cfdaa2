package dev.tidemark.sync.view;

import dev.tidemark.catalog.Column;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Some of a table's columns, under the names that devices know them by. */
public final class SentColumns {
    private final List<Column> columns;
    private final Map<String, String> deviceNames = new HashMap<>();
    private final boolean renames;

    public SentColumns(List<Column> columns, Function<Column, String> nameOf) {
        this.columns = columns;
        columns.forEach(column -> deviceNames.put(column.name(), nameOf.apply(column)));
        renames =
                deviceNames.entrySet().stream().anyMatch(name -> !name.getKey().equals(name.getValue()));
    }

    public List<Column> columns() {
        return columns;
    }

    /** Takes a row that has {@code width} columns under the table's present names, these among them. */
    public byte[] of(byte[] row, int width) {
        if (!renames && width == columns.size()) {
            return row;
        }
        var members = JsonRow.of(row);
        var out = new JsonBuffer(row.length).append('{');
        for (int i = 0; i < members.size(); i++) {
            String name = deviceNames.get(members.name(i));
            if (name != null) {
                members.writeValue(
                        i,
                        (out.size() > 1 ? out.append(',') : out)
                                .appendString(name)
                                .append(':'));
            }
        }
        return out.append('}').toByteArray();
    }
}
