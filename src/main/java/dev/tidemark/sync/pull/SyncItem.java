package dev.tidemark.sync.pull;

import dev.tidemark.catalog.Shape;
import dev.tidemark.sync.view.Alteration;
import org.jspecify.annotations.Nullable;

/**
 * One step for a client's replica. The arrays are JSON objects, are shared, and must not be changed.
 *
 * @param table with the names that devices give its columns; for a clear, the shape whose name the client is to empty
 * @param key null for a clear or an alter
 * @param row only for an upsert
 * @param alteration only for an alter: its members, each after a comma
 */
@SuppressWarnings("ArrayRecordComponent") // Items are copied into answers and never compared.
public record SyncItem(Op op, Shape table, byte @Nullable [] key, byte @Nullable [] row, byte @Nullable [] alteration) {
    public enum Op {
        UPSERT,
        DELETE,
        /** A delete of a row that exists, but is too large to send. */
        TOO_LARGE,
        CLEAR,
        ALTER
    }

    static SyncItem upsert(Shape table, byte[] key, byte[] row) {
        return new SyncItem(Op.UPSERT, table, key, row, null);
    }

    static SyncItem delete(Shape table, byte[] key) {
        return new SyncItem(Op.DELETE, table, key, null, null);
    }

    static SyncItem tooLarge(Shape table, byte[] key) {
        return new SyncItem(Op.TOO_LARGE, table, key, null, null);
    }

    static SyncItem clear(Shape table) {
        return new SyncItem(Op.CLEAR, table, null, null, null);
    }

    static SyncItem alter(Shape table, Alteration alteration) {
        return new SyncItem(Op.ALTER, table, null, null, alteration.toJsonMembers());
    }

    long size() {
        return table.nameJson().length
                + (key == null ? 0L : key.length)
                + (row == null ? 0 : row.length)
                + (alteration == null ? 0 : alteration.length);
    }
}
