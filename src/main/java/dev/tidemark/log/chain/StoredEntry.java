package dev.tidemark.log.chain;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.file.ArchivedEntry;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Every column of a log row as it is stored, except that {@code before} is whole. Assumes nothing about the bytes. */
final class StoredEntry {
    static final String COLUMNS = """
            version, position, committed_at, table_id, shape_id, op, row_id, key, previous_key, changed, detail,
            erased, actor, context, db_user, db_role, after, before, shared_head, shared_tail""";

    /** The segment that holds every table's ddl entries, which are never purged. */
    static final int DDL_SEGMENT = 0;

    final Position place;
    final long time;
    final int tableId;
    final int shapeId;
    final byte op;
    final byte @Nullable [] rowId;
    final byte @Nullable [] key;
    final byte @Nullable [] previousKey;
    final byte @Nullable [] changed;
    final byte @Nullable [] detail;
    final byte @Nullable [] erased;
    final byte @Nullable [] actor;
    final byte @Nullable [] context;
    final byte @Nullable [] dbUser;
    final byte @Nullable [] dbRole;
    final byte @Nullable [] after;
    final byte @Nullable [] before;

    /** Reads {@link #COLUMNS} from a tuple of binary COPY, after its field count. */
    StoredEntry(ByteBuffer tuple) {
        place = new Position(fixed(tuple).getLong(), fixed(tuple).getInt());
        time = fixed(tuple).getLong() + Times.POSTGRES_EPOCH_MICROS;
        tableId = fixed(tuple).getInt();
        shapeId = fixed(tuple).getInt();
        op = fixed(tuple).get();
        rowId = bytes(tuple);
        key = bytes(tuple);
        previousKey = bytes(tuple);
        changed = bytes(tuple);
        detail = bytes(tuple);
        erased = bytes(tuple);
        actor = bytes(tuple);
        context = bytes(tuple);
        dbUser = bytes(tuple);
        dbRole = bytes(tuple);
        after = bytes(tuple);
        before = splice(bytes(tuple), optionalInt(tuple), optionalInt(tuple));
    }

    /** What would be read back of an entry that was just sealed. */
    StoredEntry(Entry sealed) {
        place = sealed.at();
        time = sealed.committedMicros();
        tableId = sealed.tableId();
        shapeId = sealed.shape().id();
        op = sealed.op().code();
        UUID id = sealed.rowId();
        rowId = id == null
                ? null
                : ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(id.getMostSignificantBits())
                        .putLong(id.getLeastSignificantBits())
                        .array();
        key = sealed.key();
        previousKey = sealed.previousKey();
        changed = sealed.changed();
        detail = sealed.detail();
        erased = sealed.erased();
        actor = sealed.actor();
        context = sealed.context();
        dbUser = sealed.dbUser();
        dbRole = sealed.dbRole();
        after = sealed.after();
        before = sealed.before();
    }

    StoredEntry(ArchivedEntry entry) {
        place = entry.at();
        time = entry.committedMicros();
        tableId = entry.tableId();
        shapeId = entry.shapeId();
        op = entry.op().code();
        rowId = entry.rowIdBytes();
        key = entry.key();
        previousKey = entry.previousKey();
        changed = entry.changed();
        detail = entry.detail();
        erased = entry.erased();
        actor = entry.actor();
        context = entry.context();
        dbUser = entry.dbUser();
        dbRole = entry.dbRole();
        after = entry.after();
        before = entry.before();
    }

    int segment() {
        return isDdl() ? DDL_SEGMENT : tableId;
    }

    boolean isDdl() {
        return op == Op.DDL.code();
    }

    private byte @Nullable [] splice(byte @Nullable [] middle, @Nullable Integer head, @Nullable Integer tail) {
        if (head == null && tail == null) {
            return middle;
        }
        if (middle == null
                || after == null
                || head == null
                || tail == null
                || Math.min(head, tail) < 0
                || Math.max(head, tail) > after.length) {
            // No honest entry has an empty image, so this can only fail to verify.
            return new byte[0];
        }
        return ByteBuffer.allocate(head + middle.length + tail)
                .put(after, 0, head)
                .put(middle)
                .put(after, after.length - tail, tail)
                .array();
    }

    private static ByteBuffer fixed(ByteBuffer tuple) {
        return tuple.position(tuple.position() + Integer.BYTES);
    }

    private static @Nullable Integer optionalInt(ByteBuffer tuple) {
        return tuple.getInt() < 0 ? null : tuple.getInt();
    }

    private static byte @Nullable [] bytes(ByteBuffer tuple) {
        int length = tuple.getInt();
        if (length < 0) {
            return null;
        }
        var value = new byte[length];
        tuple.get(value);
        return value;
    }
}
