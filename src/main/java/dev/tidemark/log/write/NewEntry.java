package dev.tidemark.log.write;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.log.store.CopyStream;
import dev.tidemark.value.json.JsonBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An entry's content as the log stores it. It borrows the buffers that it was made from.
 *
 * @param head with {@code tail}, how much of an update's old row is shared with the new
 */
@SuppressWarnings("ArrayRecordComponent")
public record NewEntry(
        Shape shape,
        Op op,
        @Nullable UUID rowId,
        byte @Nullable [] key,
        byte @Nullable [] previousKey,
        int head,
        int tail,
        Part changed,
        Part before,
        Part after,
        Part detail) {
    /** The parts of a row's entry. Empty buffers are stored as null. */
    public record RowParts(JsonBuffer changed, JsonBuffer before, JsonBuffer after, JsonBuffer detail) {}

    /** A stretch of a buffer, or a null value. */
    record Part(byte @Nullable [] array, int from, int to) {
        static final Part NONE = new Part(null, 0, 0);

        static Part of(byte @Nullable [] whole) {
            return whole == null ? NONE : new Part(whole, 0, whole.length);
        }

        static Part of(boolean wanted, JsonBuffer buffer, int head, int tail) {
            return wanted && buffer.size() > 0 ? new Part(buffer.array(), head, buffer.size() - tail) : NONE;
        }

        int length() {
            return to - from;
        }

        void write(CopyStream copy) throws SQLException {
            if (array == null) {
                copy.nothing();
            } else {
                copy.bytes(array, from, to);
            }
        }

        byte @Nullable [] copy() {
            return array == null ? null : Arrays.copyOfRange(array, from, to);
        }
    }

    private static final int LOG_COLUMNS = 21;
    private static final byte JSONB_VERSION = 1;

    static NewEntry ofEvent(Shape shape, Op op, byte @Nullable [] detail) {
        return new NewEntry(shape, op, null, null, null, 0, 0, Part.NONE, Part.NONE, Part.NONE, Part.of(detail));
    }

    public static NewEntry ofRow(
            Shape shape,
            Op op,
            @Nullable UUID rowId,
            byte @Nullable [] key,
            byte @Nullable [] previousKey,
            RowParts parts) {
        JsonBuffer before = parts.before();
        JsonBuffer after = parts.after();
        int head = 0;
        int tail = 0;
        if (op == Op.UPDATE && after.size() > 0) {
            int shorter = Math.min(before.size(), after.size());
            int mismatch = Arrays.mismatch(before.array(), 0, shorter, after.array(), 0, shorter);
            head = mismatch < 0 ? shorter : mismatch;
            tail = sharedTail(before, after, shorter - head);
        }
        return new NewEntry(
                shape,
                op,
                rowId,
                key,
                previousKey,
                head,
                tail,
                Part.of(op == Op.UPDATE, parts.changed(), 0, 0),
                Part.of(op != Op.INSERT, before, head, tail),
                Part.of(op != Op.DELETE, after, 0, 0),
                Part.of(op != Op.INSERT, parts.detail(), 0, 0));
    }

    void write(CopyStream copy, long version, int position, long micros, Author author, LargeValues.Stored stored)
            throws SQLException {
        copy.beginRow(LOG_COLUMNS)
                .int8(version)
                .int8(micros - Times.POSTGRES_EPOCH_MICROS)
                .int4(position)
                .int4(shape.tableId())
                .int4(shape.id());
        if (op == Op.UPDATE && after.array() != null) {
            copy.int4(head).int4(tail);
        } else {
            copy.nothing().nothing();
        }
        copy.out().appendInt32(1).append(op.code());
        copy.uuid(rowId).bytes(key).bytes(previousKey);
        changed.write(copy);
        stored.before().write(copy);
        stored.after().write(copy);
        detail.write(copy);
        // Nothing is erased yet.
        copy.nothing()
                .bytes(author.actor)
                .bytes(author.context)
                .bytes(author.user)
                .bytes(author.role);
        String parts = stored.largeParts();
        if (parts == null) {
            copy.nothing();
        } else {
            copy.out().appendInt32(1 + parts.length()).append(JSONB_VERSION).appendAscii(parts);
        }
        copy.endRow();
    }

    long valueBytes() {
        return (long) before.length() + after.length() + detail.length();
    }

    /** The same as it would be read back, with arrays of its own. */
    Entry toEntry(long version, int position, long micros, Author author) {
        return new Entry(
                version,
                position,
                micros,
                shape,
                op,
                rowId,
                key,
                previousKey,
                changed.copy(),
                head,
                tail,
                before.copy(),
                after.copy(),
                detail.copy(),
                null,
                author.actor,
                author.context,
                author.user,
                author.role);
    }

    private static int sharedTail(JsonBuffer one, JsonBuffer other, int most) {
        byte[] oneBytes = one.array();
        byte[] otherBytes = other.array();
        int oneLast = one.size() - 1;
        int otherLast = other.size() - 1;
        int tail = 0;
        while (tail < most && oneBytes[oneLast - tail] == otherBytes[otherLast - tail]) {
            tail++;
        }
        return tail;
    }
}
