package dev.tidemark.sync;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;

/** The next stretch of the log, less the entries that cannot concern the caller. */
final class Touches {
    private static final int BYTES_PER_TOUCH = 200;

    private final Sources sources;
    private final View view;
    private final Map<Integer, Access> accessByTable;
    private final List<Integer> tableIds;
    private final Position start;
    private final List<Touch> all = new ArrayList<>();
    private final Map<UUID, Touch> lastByRow = new HashMap<>();
    private Position reached;
    private long bytes;

    /** @param start the stretch begins after it */
    Touches(Sources sources, View view, Map<Integer, Access> accessByTable, Position start) {
        this.sources = sources;
        this.view = view;
        this.accessByTable = accessByTable;
        this.start = start;
        tableIds = List.copyOf(accessByTable.keySet());
        reached = start;
    }

    /** Takes the entries whose old or new row passes the test, until it has that many rows. */
    void read(Position until, int rows, Predicate<Spans> matters) {
        boolean whole = sources.entries(tableIds, start, until, entry -> {
            if (entry.op().changesOneRow()) {
                var touch = judge(entry);
                if ((matters.test(touch.before()) || matters.test(touch.after())) && !take(touch, rows)) {
                    return false;
                }
            }
            reached = entry.at();
            return !sources.isOverdue();
        });
        reached = whole ? until : reached;
    }

    List<Touch> all() {
        return all;
    }

    Map<UUID, Touch> lastByRow() {
        return lastByRow;
    }

    Position reached() {
        return reached;
    }

    /** Where each of the rows was last written after that place and before this stretch. */
    Map<UUID, Position> earlierWrites(List<UUID> rowIds, Position after) {
        return sources.lastWrites(tableIds, rowIds, after, start);
    }

    void lastEntries(List<UUID> rowIds, Position after, Position until, Predicate<Entry> visitor) {
        sources.lastEntries(tableIds, rowIds, after, until, visitor);
    }

    Touch judge(Entry entry) {
        return Touch.of(entry, view.table(entry.tableId()), access(entry), reached);
    }

    Access access(Entry entry) {
        return Objects.requireNonNull(accessByTable.get(entry.tableId()));
    }

    private boolean take(Touch touch, int rows) {
        if (bytes >= sources.pageBytes() || (lastByRow.size() >= rows && !lastByRow.containsKey(touch.rowId()))) {
            return false;
        }
        all.add(touch);
        lastByRow.put(touch.rowId(), touch);
        bytes += BYTES_PER_TOUCH + touch.entry().size();
        return true;
    }
}
