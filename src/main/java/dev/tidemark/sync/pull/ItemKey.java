package dev.tidemark.sync.pull;

import java.util.Arrays;

/** A table and a key's JSON, for use in a map. */
@SuppressWarnings("ArrayRecordComponent") // Compared by content below.
record ItemKey(int tableId, byte[] key) implements Comparable<ItemKey> {
    @Override
    public boolean equals(Object other) {
        return other instanceof ItemKey that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(key) + tableId;
    }

    /** Users choose keys, and a hash map stays fast on colliding ones only if it can order them. */
    @Override
    public int compareTo(ItemKey other) {
        return tableId == other.tableId ? Arrays.compare(key, other.key) : Integer.compare(tableId, other.tableId);
    }
}
