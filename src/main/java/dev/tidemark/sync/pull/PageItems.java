package dev.tidemark.sync.pull;

import dev.tidemark.catalog.Shape;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.sync.view.Alteration;
import dev.tidemark.sync.view.TableView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The items of a page being filled: at most one for each key, and none that a later clear would undo. */
final class PageItems {
    private static final int MOST_LOOKAHEAD = 4096;

    private final Map<Object, SyncItem> items = new LinkedHashMap<>();
    private final PageSize size;
    private long bytes;
    private int lookahead = 4;

    PageItems(PageSize size) {
        this.size = size;
    }

    int limit() {
        return size.items();
    }

    int room() {
        return size.room(items.size(), bytes);
    }

    long roomInBytes() {
        return size.bytes() - bytes;
    }

    boolean fits(ItemKey key) {
        return room() > 0 || (roomInBytes() > 0 && items.containsKey(key));
    }

    /** How many of these distinct keys, from the first on, the limit leaves room for. */
    int howManyFit(List<ItemKey> keys) {
        int room = room();
        int count = 0;
        while (count < keys.size() && (items.containsKey(keys.get(count)) || room-- > 0)) {
            count++;
        }
        return count;
    }

    /**
     * How many rows to look at next, when some may need no item. One more than fits shows that the page is complete,
     * and batches grow so that a nearly full page passes over many such rows quickly.
     */
    int nextBatch() {
        lookahead = Math.min(4 * lookahead, MOST_LOOKAHEAD);
        return Math.max(room() + 1, lookahead);
    }

    /** A row that is too large is deleted by name. Left out in silence, an older copy of it would pass for current. */
    void upsert(TableView table, byte[] key, byte[] row, boolean tooLarge) {
        var shape = table.deviceShape();
        byte[] sentKey = table.sendKey(key);
        put(
                new ItemKey(table.id(), key),
                tooLarge ? SyncItem.tooLarge(shape, sentKey) : SyncItem.upsert(shape, sentKey, row));
    }

    void delete(TableView table, byte[] key) {
        put(new ItemKey(table.id(), key), SyncItem.delete(table.deviceShape(), table.sendKey(key)));
    }

    /**
     * Returns false if it must wait for the next page. A newer item for a key takes the place of the older one, so a row
     * of the table that is here already could come to stand before the alteration in its new form.
     */
    boolean alter(TableView table, Alteration alteration) {
        if (room() == 0 || items.values().stream().anyMatch(item -> item.table().tableId() == table.id())) {
            return false;
        }
        put(table.id(), SyncItem.alter(table.deviceShape(), alteration));
        return true;
    }

    void clear(Shape table) {
        items.values().removeIf(item -> item.table().name().equals(table.name()));
        put(table.name(), SyncItem.clear(table));
    }

    List<SyncItem> toList() {
        return List.copyOf(items.values());
    }

    private void put(Object identity, SyncItem item) {
        var replaced = items.put(identity, item);
        bytes += item.size() - (replaced == null ? 0 : replaced.size());
    }
}
