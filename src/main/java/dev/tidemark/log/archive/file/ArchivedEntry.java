package dev.tidemark.log.archive.file;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** One row of a file: an {@link Entry} with its old row whole, and with ids in place of its shape. */
public record ArchivedEntry(
        Position at,
        long committedMicros,
        int tableId,
        int shapeId,
        Op op,
        @Nullable UUID rowId,
        byte @Nullable [] key,
        byte @Nullable [] previousKey,
        byte @Nullable [] changed,
        byte @Nullable [] before,
        byte @Nullable [] after,
        byte @Nullable [] detail,
        byte @Nullable [] erased,
        byte @Nullable [] actor,
        byte @Nullable [] context,
        byte @Nullable [] dbUser,
        byte @Nullable [] dbRole) {
    private static final int OVERHEAD_BYTES = 250;

    public static ArchivedEntry of(Entry entry) {
        return new ArchivedEntry(
                entry.at(),
                entry.committedMicros(),
                entry.tableId(),
                entry.shape().id(),
                entry.op(),
                entry.rowId(),
                entry.key(),
                entry.previousKey(),
                entry.changed(),
                entry.before(),
                entry.after(),
                entry.detail(),
                entry.erased(),
                entry.actor(),
                entry.context(),
                entry.dbUser(),
                entry.dbRole());
    }

    public Entry with(Shape shape) {
        return new Entry(
                at.version(),
                at.position(),
                committedMicros,
                shape,
                op,
                rowId,
                key,
                previousKey,
                changed,
                0,
                0,
                before,
                after,
                detail,
                erased,
                actor,
                context,
                dbUser,
                dbRole);
    }

    public Mark mark() {
        return new Mark(at, committedMicros);
    }

    /** Roughly what it takes of the heap. */
    public long size() {
        long size = OVERHEAD_BYTES;
        for (byte[] text : texts()) {
            size += text == null ? 0 : text.length;
        }
        return size;
    }

    public static @Nullable UUID rowIdOf(byte @Nullable [] bytes) {
        return bytes == null
                ? null
                : new UUID(
                        ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(Long.BYTES));
    }

    public byte @Nullable [] rowIdBytes() {
        return rowId == null
                ? null
                : ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(rowId.getMostSignificantBits())
                        .putLong(rowId.getLeastSignificantBits())
                        .array();
    }

    /** In the order of {@link FileSchema}. */
    byte[][] texts() {
        return new byte[][] {key, previousKey, changed, before, after, detail, erased, actor, context, dbUser, dbRole};
    }

    void addTo(Checksum checksum) {
        var texts = texts();
        var fixed = ByteBuffer.allocate(64 + texts.length * Integer.BYTES)
                .putLong(at.version())
                .putInt(at.position())
                .putLong(committedMicros)
                .putInt(tableId)
                .putInt(shapeId)
                .put(op.code());
        if (rowId != null) {
            fixed.put(rowIdBytes());
        }
        for (byte[] text : texts) {
            fixed.putInt(text == null ? -1 : text.length);
            if (text != null) {
                checksum.update(text);
            }
        }
        checksum.update(fixed.flip());
    }
}
