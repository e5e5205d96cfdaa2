package dev.tidemark.sync;

import java.util.Arrays;

/** A table and a key's JSON, for use in a map. */
@SuppressWarnings("ArrayRecordComponent") // Compared by content below.
record RowKey(int tableId, byte[] key) implements Comparable<RowKey> {
    @Override
    public boolean equals(Object other) {
        return other instanceof RowKey that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(key) + tableId;
    }

    /** Users choose keys, and a hash map stays fast on colliding ones only if it can order them. */
    @Override
    public int compareTo(RowKey other) {
        return tableId == other.tableId ? Arrays.compare(key, other.key) : Integer.compare(tableId, other.tableId);
    }
}
