package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.IntakeRow;
import dev.tidemark.capture.order.CtidStep;
import dev.tidemark.capture.order.EntryOrder;
import dev.tidemark.log.Op;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.write.LogWriter;
import dev.tidemark.log.write.NewEntry;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.RowImage;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the old and new image of a row into its entries. */
final class RowSealer {
    private final LogWriter log;
    private final EntryOrder steps;
    private final RowImage before = new RowImage();
    private final RowImage after = new RowImage();
    private final JsonBuffer key = new JsonBuffer();

    /** Escapes and member names can make a row's JSON many times as long as its image. */
    private final NewEntry.RowParts parts = new NewEntry.RowParts(
            new JsonBuffer(),
            JsonBuffer.limitedTo(IntakeRow.MAX_IMAGE_BYTES),
            JsonBuffer.limitedTo(IntakeRow.MAX_IMAGE_BYTES),
            JsonBuffer.limitedTo(IntakeRow.MAX_IMAGE_BYTES));

    private long relation;

    RowSealer(LogWriter log, EntryOrder steps) {
        this.log = log;
        this.steps = steps;
    }

    /** Returns false, and logs nothing, if an image is too large or does not fit the layout. */
    boolean seal(RowCodec codec, IntakeRow row) throws SQLException {
        try {
            return addEntries(codec, row);
        } catch (JsonBuffer.FullException tooLarge) {
            return false;
        } finally {
            before.clear();
            after.clear();
            parts.changed().clear();
            parts.before().clear();
            parts.after().clear();
            parts.detail().clear();
        }
    }

    private boolean addEntries(RowCodec codec, IntakeRow row) throws SQLException {
        relation = row.relation();
        boolean existed = row.oldTid() != IntakeRow.NO_ROW;
        boolean exists = row.newTid() != IntakeRow.NO_ROW;
        if ((existed && !read(row.takeOldRow(), codec, before)) || (exists && !read(row.takeNewRow(), codec, after))) {
            return false;
        }
        if (existed && exists && !codec.compared().writeChanged(before, after, parts.changed())) {
            // It leaves no entry, but it links the row's other changes.
            addStep(codec, rowId(codec, keyOf(codec, after)), CtidStep.NO_ENTRY, row.oldTid(), row.newTid());
        } else if (existed && exists && codec.key().sameIn(before, after)) {
            byte[] sameKey = keyOf(codec, after);
            encodeValues(codec, true, true, true);
            add(codec, Op.UPDATE, sameKey, null, row.oldTid(), row.newTid());
        } else {
            byte[] oldKey = existed ? keyOf(codec, before) : null;
            byte[] newKey = exists ? keyOf(codec, after) : null;
            encodeValues(codec, existed, exists, false);
            if (existed) {
                add(codec, Op.DELETE, oldKey, null, row.oldTid(), IntakeRow.NO_ROW);
            }
            if (exists) {
                add(codec, Op.INSERT, newKey, oldKey, IntakeRow.NO_ROW, row.newTid());
            }
        }
        return true;
    }

    private static boolean read(byte @Nullable [] text, RowCodec codec, RowImage image) {
        if (text == null) {
            return false;
        }
        try {
            image.parse(text);
        } catch (IllegalArgumentException malformed) {
            return false;
        }
        return image.hasFields(codec.layout().fields().size());
    }

    /** Lets go of each image once it is encoded, since a large row must not be in the heap four times. */
    private void encodeValues(RowCodec codec, boolean existed, boolean exists, boolean update) {
        if (existed && codec.keepsValues()) {
            codec.row().write(before, parts.before());
            codec.row().writeBeforeText(before, update ? after : null, parts.detail());
            before.clear();
        }
        if (exists && codec.keepsValues()) {
            codec.row().write(after, parts.after());
            after.clear();
        }
    }

    private void add(
            RowCodec codec, Op op, byte @Nullable [] rowKey, byte @Nullable [] previousKey, long oldTid, long newTid)
            throws SQLException {
        UUID rowId = rowId(codec, rowKey);
        int position = log.position();
        log.add(NewEntry.ofRow(codec.shape(), op, rowId, rowKey, previousKey, parts));
        addStep(codec, rowId, position, oldTid, newTid);
    }

    private void addStep(RowCodec codec, @Nullable UUID rowId, int position, long oldTid, long newTid)
            throws SQLException {
        steps.add(codec.shape().tableId(), relation, rowId, position, oldTid, newTid);
    }

    private byte @Nullable [] keyOf(RowCodec codec, RowImage image) {
        if (!codec.hasKey()) {
            return null;
        }
        key.clear();
        codec.key().write(image, key);
        return key.toByteArray();
    }

    private static @Nullable UUID rowId(RowCodec codec, byte @Nullable [] rowKey) {
        return rowKey == null ? null : RowId.of(codec.shape().tableId(), rowKey);
    }
}
