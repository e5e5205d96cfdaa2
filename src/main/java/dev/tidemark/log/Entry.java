package dev.tidemark.log;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One row of the log. The arrays are shared and must not be changed. {@code actor}, {@code dbUser} and {@code dbRole}
 * are UTF-8 text; the others are JSON as it is served.
 *
 * @param storedBefore only the stretch of the old row that differs from {@code after}; use {@link #before()}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Entry(
        long version,
        int position,
        long committedMicros,
        Shape shape,
        Op op,
        @Nullable UUID rowId,
        byte @Nullable [] key,
        byte @Nullable [] previousKey,
        byte @Nullable [] changed,
        int sharedHead,
        int sharedTail,
        byte @Nullable [] storedBefore,
        byte @Nullable [] after,
        byte @Nullable [] detail,
        byte @Nullable [] erased,
        byte @Nullable [] actor,
        byte @Nullable [] context,
        byte @Nullable [] dbUser,
        byte @Nullable [] dbRole) {
    private static final int OVERHEAD_BYTES = 300;

    /** An entry without its time and content. */
    public static Entry bare(long version, int position, Shape shape, Op op, @Nullable UUID rowId) {
        return new Entry(
                version, position, 0, shape, op, rowId, null, null, null, 0, 0, null, null, null, null, null, null,
                null, null);
    }

    public int tableId() {
        return shape.tableId();
    }

    /** Roughly what it takes of the heap. */
    public long size() {
        return OVERHEAD_BYTES
                + length(key)
                + length(changed)
                + length(storedBefore)
                + length(after)
                + length(detail)
                + length(actor)
                + length(context);
    }

    /** The same once {@link #before()} has been built. */
    public long sizeWithWholeRows() {
        return size() + sharedHead + sharedTail;
    }

    public Position at() {
        return new Position(version, position);
    }

    public Mark mark() {
        return new Mark(at(), committedMicros);
    }

    public boolean hasBefore() {
        return storedBefore != null;
    }

    /** The whole old row, built anew on each call. */
    public byte @Nullable [] before() {
        if (storedBefore == null || sharedHead + sharedTail == 0) {
            return storedBefore;
        }
        var whole = new JsonBuffer(sharedHead + storedBefore.length + sharedTail);
        writeBefore(whole);
        return whole.array();
    }

    /** Writes the whole old row, or null. */
    public void writeBefore(JsonBuffer out) {
        if (storedBefore == null) {
            out.appendNull();
        } else if (after == null) {
            out.append(storedBefore);
        } else {
            out.append(after, 0, sharedHead)
                    .append(storedBefore)
                    .append(after, after.length - sharedTail, after.length);
        }
    }

    /** The ids of the columns that an update changed. */
    public List<Integer> changedColumnIds() {
        return columnIds(names(changed));
    }

    /** What was erased: the names that its columns had then, {@code $key}, {@code $actor} and {@code $context}. */
    public List<String> erasedNames() {
        return names(erased);
    }

    public List<Integer> erasedColumnIds() {
        return columnIds(erasedNames());
    }

    /** Whether this is a reset that leaves a hole. The start of tracking is the one reset that does not. */
    public boolean breaksHistory() {
        return op == Op.RESET && !ResetReason.TRACKING_STARTED.label().equals(reason());
    }

    /** Whether this is a reset of some columns only, after which the table has the same keys as before. */
    public boolean resetsColumns() {
        return op == Op.RESET && detail != null && JsonRow.of(detail).indexOf("columns") >= 0;
    }

    /** Empty unless it {@link #resetsColumns}. */
    public List<Integer> resetColumnIds() {
        String columns = op == Op.RESET && detail != null ? JsonRow.of(detail).raw("columns") : null;
        return columns == null ? List.of() : columnIds(names(columns.getBytes(StandardCharsets.UTF_8)));
    }

    /** A reset's reason, as its label. */
    public @Nullable String reason() {
        String quoted = detail == null ? null : JsonRow.of(detail).raw("reason");
        return quoted == null ? null : quoted.substring(1, quoted.length() - 1);
    }

    private List<Integer> columnIds(List<String> names) {
        return names.stream()
                .flatMap(name -> shape.column(name).stream())
                .map(Column::id)
                .toList();
    }

    private static List<String> names(byte @Nullable [] list) {
        return list == null
                ? List.of()
                : List.of(StoredJson.read(new String(list, StandardCharsets.UTF_8), String[].class));
    }

    private static long length(byte @Nullable [] value) {
        return value == null ? 0 : value.length;
    }
}
