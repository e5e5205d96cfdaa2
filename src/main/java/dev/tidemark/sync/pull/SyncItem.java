package dev.tidemark.sync.pull;

import dev.tidemark.catalog.Shape;
import org.jspecify.annotations.Nullable;

/**
 * One step for a client's replica. The arrays are JSON objects, are shared, and must not be changed.
 *
 * @param table for a clear, the shape whose name the client is to empty
 * @param key null for a clear
 * @param row only for an upsert
 */
@SuppressWarnings("ArrayRecordComponent") // Items are copied into answers and never compared.
public record SyncItem(Op op, Shape table, byte @Nullable [] key, byte @Nullable [] row) {
    public enum Op {
        UPSERT,
        DELETE,
        CLEAR
    }

    static SyncItem upsert(Shape table, byte[] key, byte[] row) {
        return new SyncItem(Op.UPSERT, table, key, row);
    }

    static SyncItem delete(Shape table, byte[] key) {
        return new SyncItem(Op.DELETE, table, key, null);
    }

    static SyncItem clear(Shape table) {
        return new SyncItem(Op.CLEAR, table, null, null);
    }

    long size() {
        return table.nameJson().length + (key == null ? 0L : key.length) + (row == null ? 0 : row.length);
    }
}
