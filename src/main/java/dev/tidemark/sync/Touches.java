package dev.tidemark.sync;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Collapses entries per key, judging each by the memberships of its own version, until a page's room is used up. */
final class Touches {
    private final Map<RowKey, Touch> byKey = new LinkedHashMap<>();
    private final long settled;
    private final int room;
    private final long roomInBytes;
    private long bytes;

    Touches(long settled, int room, long roomInBytes) {
        this.settled = settled;
        this.room = room;
        this.roomInBytes = roomInBytes;
    }

    /** In the order of each key's last entry. */
    Collection<Touch> all() {
        return byKey.values();
    }

    /** Returns false, and takes nothing in, if the entry does not fit. */
    boolean add(Entry entry, TableView table, Access access) {
        if (!access.canJudge(entry)) {
            throw new Reload(table.id());
        }
        long version = entry.version();
        var before = access.versionsBefore(entry);
        var after = access.versionsAfter(entry);
        if (!after.contains(version) && !before.containsAny(settled, version)) {
            return true;
        }
        if (entry.op() == Op.UPDATE && after.containsAll(settled, version) && !table.notices(entry)) {
            return true;
        }
        var key = new RowKey(table.id(), Objects.requireNonNull(entry.key()));
        var touch = byKey.remove(key);
        if (touch != null) {
            bytes -= touch.size();
        } else if (byKey.size() >= room || bytes >= roomInBytes) {
            return false;
        } else {
            touch = new Touch(table, key.key(), Objects.requireNonNull(entry.rowId()));
        }
        // What a row was between two steps of one transaction, nobody has had.
        if (touch.version != version) {
            noteOldRow(touch, entry, before);
        }
        touch.version = version;
        touch.visible = after;
        byte[] logged = entry.erased() == null ? entry.after() : null;
        touch.row = touch.isUpsert() && logged != null ? table.project(entry.shape(), logged) : null;
        if (touch.mayBeSent()) {
            byKey.put(key, touch);
            bytes += touch.size();
        }
        return true;
    }

    private void noteOldRow(Touch touch, Entry entry, Spans before) {
        if (touch.had || touch.isUpsert() || before.containsAll(entry.version() - 1, entry.version())) {
            touch.had = true;
        } else if (before.containsAny(settled, entry.version())) {
            touch.doubts.add(new Touch.Doubt(entry.at(), before));
        }
    }
}
