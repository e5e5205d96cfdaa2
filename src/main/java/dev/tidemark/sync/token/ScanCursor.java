package dev.tidemark.sync.token;

import dev.tidemark.sync.membership.NumberSet;
import org.jspecify.annotations.Nullable;

/**
 * A place in a read of several tables' live rows, which goes by table id and then by key.
 *
 * @param tableIds the table being read and those still to come
 * @param lastKey null at the start of a table
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ScanCursor(NumberSet tableIds, byte @Nullable [] lastKey) {
    static final ScanCursor NONE = new ScanCursor(NumberSet.NONE, null);

    public int tableId() {
        return (int) tableIds.first();
    }

    public ScanCursor after(byte[] key) {
        return new ScanCursor(tableIds, key);
    }

    public ScanCursor restarting(int tableId) {
        return tableId() == tableId ? new ScanCursor(tableIds, null) : this;
    }

    public ScanCursor without(int tableId) {
        return new ScanCursor(tableIds.without(NumberSet.of(tableId)), restarting(tableId).lastKey);
    }
}
