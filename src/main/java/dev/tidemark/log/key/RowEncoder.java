package dev.tidemark.log.key;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.RowImage;
import dev.tidemark.value.type.ValueType;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes some columns of a row image as a JSON object. Log entries and current rows both go through it. */
public final class RowEncoder {
    private final byte[][] names;
    private final int[] fields;
    private final ValueType[] types;
    private final int[] lossy;

    /** {@code fieldOf} says where each column lies in the images. */
    public RowEncoder(Shape shape, List<Column> columns, ToIntFunction<Column> fieldOf) {
        names = columns.stream()
                .map(column -> new JsonBuffer().appendString(column.name()).toByteArray())
                .toArray(byte[][]::new);
        fields = columns.stream().mapToInt(fieldOf).toArray();
        types = columns.stream().map(shape::typeOf).toArray(ValueType[]::new);
        lossy = IntStream.range(0, fields.length)
                .filter(i -> types[i].canLose())
                .toArray();
    }

    /** Encodes {@code columns} from images that {@link #imageSql} made of {@code selected}. */
    public static RowEncoder ofSelected(Shape shape, List<Column> selected, List<Column> columns) {
        return new RowEncoder(shape, columns, selected::indexOf);
    }

    /** An SQL expression for the image of these columns. Unlike a cast, it runs none of the table owner's code. */
    public static String imageSql(String alias, List<Column> selected) {
        return "pg_catalog.textin(pg_catalog.record_out(" + rowSql(alias, selected) + "))";
    }

    /** The same for a session that keeps its own search_path, under which names of catalog objects print otherwise. */
    public static String imageSqlOnAnyPath(Shape shape, String alias, List<Column> selected) {
        return selected.stream().anyMatch(column -> shape.typeOf(column).dependsOnSearchPath())
                ? "tidemark.pinned_images(null, " + rowSql(alias, selected) + ")"
                : imageSql(alias, selected);
    }

    private static String rowSql(String alias, List<Column> selected) {
        return selected.stream()
                .map(column -> alias + "." + Identifier.quote(column.name()))
                .collect(Collectors.joining(", ", "row(", ")"));
    }

    public void write(RowImage image, JsonBuffer out) {
        out.append('{');
        for (int i = 0; i < fields.length; i++) {
            if (i > 0) {
                out.append(',');
            }
            out.append(names[i]).append(':');
            image.writeJson(fields[i], types[i], out);
        }
        out.append('}');
    }

    /** Writes the names of the columns that differ as a JSON array, and says whether any do. */
    public boolean writeChanged(RowImage before, RowImage after, JsonBuffer out) {
        boolean any = false;
        out.append('[');
        for (int i = 0; i < fields.length; i++) {
            if (!before.sameField(fields[i], after)) {
                if (any) {
                    out.append(',');
                }
                out.append(names[i]);
                any = true;
            }
        }
        out.append(']');
        return any;
    }

    /**
     * Writes an entry's detail, if there are old values that {@link #write} does not spell exactly: their text.
     *
     * @param after leaves out the columns that an update did not change
     */
    public void writeBeforeText(RowImage before, @Nullable RowImage after, JsonBuffer out) {
        for (int i : lossy) {
            if ((after == null || !before.sameField(fields[i], after)) && before.losesInJson(fields[i], types[i])) {
                out.appendAscii(out.size() == 0 ? "{\"beforeText\":{" : ",").append(names[i]);
                before.writeText(fields[i], types[i], out.append(':'));
            }
        }
        if (out.size() > 0) {
            out.appendAscii("}}");
        }
    }

    public boolean sameIn(RowImage one, RowImage other) {
        for (int field : fields) {
            if (!one.sameField(field, other)) {
                return false;
            }
        }
        return true;
    }
}
