package dev.tidemark.sync;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Collapses entries per key, judging each by the memberships of its own version, until a page's room is used up. */
final class Touches {
    private final Map<RowKey, Touch> byKey = new LinkedHashMap<>();
    private final Position start;
    private final long settled;
    private final int room;
    private final long roomInBytes;
    private long bytes;

    /** @param start the entries to come lie after it */
    Touches(Position start, long settled, int room, long roomInBytes) {
        this.start = start;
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
        access.requireJudgeable(entry);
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
            touch.had |= touch.isUpsert();
            if (table.isFiltered() && version == start.version()) {
                touch.resumed = true;
            } else {
                touch.noteOldRow(entry, before, settled);
            }
        }
        touch.become(entry, after);
        if (touch.mayBeSent()) {
            byKey.put(key, touch);
            bytes += touch.size();
        }
        return true;
    }
}
