package dev.tidemark.log;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which columns differ, by column id, so that the answer holds across renames. */
public final class ChangedColumns {
    private ChangedColumns() {}

    /** The later row's columns that differ from the earlier row's. A column added in between was null. */
    public static Set<Integer> between(Shape oldShape, byte[] oldJson, Shape newShape, byte[] newJson) {
        var before = JsonRow.of(oldJson);
        var after = JsonRow.of(newJson);
        var changed = new HashSet<Integer>();
        List<Column> columns = newShape.capturedColumns();
        for (int i = 0; i < columns.size(); i++) {
            int columnId = columns.get(i).id();
            int old = oldShape.id() == newShape.id()
                    ? i
                    : oldShape.columnById(columnId)
                            .map(column -> before.indexOf(column.name()))
                            .orElse(-1);
            if (old < 0 ? !after.isNull(i) : !after.sameValue(i, before, old)) {
                changed.add(columnId);
            }
        }
        return changed;
    }

    /** A JSON array of the shape's names for them, in table order. */
    public static byte[] names(Shape shape, Set<Integer> columnIds) {
        var out = new JsonBuffer().append('[');
        for (Column column : shape.capturedColumns()) {
            if (columnIds.contains(column.id())) {
                (out.size() > 1 ? out.append(',') : out).appendString(column.name());
            }
        }
        return out.append(']').toByteArray();
    }
}
