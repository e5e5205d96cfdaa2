package dev.tidemark.log.key;

import dev.tidemark.catalog.Column;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;

/** Puts values that are JSON already together as the log spells a key or a row, so that equal keys get one row id. */
public final class ColumnValues {
    private ColumnValues() {}

    public static byte[] toObject(List<Column> columns, Function<Column, String> jsonOf) {
        var object = new JsonBuffer(64).append('{');
        for (Column column : columns) {
            if (object.size() > 1) {
                object.append(',');
            }
            object.appendString(column.name())
                    .append(':')
                    .append(jsonOf.apply(column).getBytes(StandardCharsets.UTF_8));
        }
        return object.append('}').toByteArray();
    }
}
