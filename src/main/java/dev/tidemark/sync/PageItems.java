package dev.tidemark.sync;

import dev.tidemark.catalog.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The items of a page being filled: at most one for each key, and none that a later clear would undo. */
final class PageItems {
    /** The item that reaches this is the last, so that a row of any size gets through. */
    private static final long MAX_BYTES = 4 << 20;

    private final Map<Object, SyncItem> items = new LinkedHashMap<>();
    private final int limit;
    private long bytes;

    PageItems(int limit) {
        this.limit = limit;
    }

    int room() {
        return bytes >= MAX_BYTES ? 0 : limit - items.size();
    }

    long roomInBytes() {
        return MAX_BYTES - bytes;
    }

    void upsert(Shape table, byte[] key, byte[] row) {
        put(new RowKey(table.tableId(), key), SyncItem.upsert(table, key, row));
    }

    void delete(Shape table, byte[] key) {
        put(new RowKey(table.tableId(), key), SyncItem.delete(table, key));
    }

    void clear(Shape table) {
        items.values().removeIf(item -> item.table().name().equals(table.name()));
        put(table.name(), SyncItem.clear(table));
    }

    List<SyncItem> toList() {
        return List.copyOf(items.values());
    }

    private void put(Object identity, SyncItem item) {
        items.put(identity, item);
        bytes += item.size();
    }
}
