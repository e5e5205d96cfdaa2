package dev.tidemark.sync;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the entries of one page add up to for one key. */
final class Touch {
    /** An old row that was visible at some versions. Whether the user had it depends on when it was written. */
    record Doubt(Position replacedAt, Spans visible) {}

    final TableView table;
    final byte[] key;
    final UUID rowId;
    final List<Doubt> doubts = new ArrayList<>();

    /** Of the last entry. */
    long version;
    /** Whether the client may hold the row, so that it can be sent a delete. */
    boolean had;
    /** Whether the row's first entry here may follow others of the same transaction on an earlier page. */
    boolean resumed;
    /** The versions at which the user may see the row as the last entry left it. */
    Spans visible = Spans.NONE;
    /** Null while the row is hidden, and for a visible one that must be read from its table. */
    byte @Nullable [] row;

    Touch(TableView table, byte[] key, UUID rowId) {
        this.table = table;
        this.key = key;
        this.rowId = rowId;
    }

    boolean isUpsert() {
        return visible.contains(version);
    }

    /** Takes note that the entry, its transaction's first for this row, replaced a row visible at these versions. */
    void noteOldRow(Entry entry, Spans before, long settled) {
        if (before.containsAll(entry.version() - 1, entry.version())) {
            had = true;
        } else if (before.containsAny(settled, entry.version())) {
            doubts.add(new Doubt(entry.at(), before));
        }
    }

    /** Takes the row as the entry left it. */
    void become(Entry entry, Spans after) {
        version = entry.version();
        visible = after;
        byte[] logged = entry.erased() == null ? entry.after() : null;
        row = isUpsert() && logged != null ? table.project(entry.shape(), logged) : null;
    }

    boolean mayBeSent() {
        return had || resumed || isUpsert() || !doubts.isEmpty();
    }

    long size() {
        return key.length + (row == null ? 0L : row.length);
    }
}
