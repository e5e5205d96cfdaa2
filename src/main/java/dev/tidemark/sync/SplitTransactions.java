package dev.tidemark.sync;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Looks past the edges of a page that begins or ends inside a transaction. A row's states between two steps of a
 * transaction were never committed, so no rule grants them: a user gets neither their values nor their keys.
 */
final class SplitTransactions {
    private final Sources sources;
    private final Map<Integer, Access> accessByTable;
    private final List<Integer> tableIds;
    private final Collection<Touch> touches;
    private long fetchedBytes;

    SplitTransactions(Sources sources, Map<Integer, Access> accessByTable, Collection<Touch> touches) {
        this.sources = sources;
        this.accessByTable = accessByTable;
        this.touches = touches;
        tableIds = List.copyOf(accessByTable.keySet());
    }

    /** Brings the rows to be sent to where the page's last transaction left them. */
    void finish(Position end, long roomInBytes) {
        var open = byRowId(touch -> touch.version == end.version() && touch.isUpsert() && touch.table.isFiltered());
        sources.lastEntries(tableIds, List.copyOf(open.keySet()), end, Position.endOf(end.version()), last -> {
            var touch = Objects.requireNonNull(open.get(last.rowId()));
            touch.become(last, judge(last).versionsAfter(last));
            fetchedBytes += touch.size();
            if (fetchedBytes > roomInBytes) {
                // Reading the row from its table shortens the page if it must.
                touch.row = null;
            }
            return true;
        });
    }

    /** Judges whether the client had a row by what it was before the page's first transaction. */
    void resume(Position start, long settled) {
        var unsure = byRowId(touch -> touch.resumed && !touch.had && touch.row == null);
        var before = Position.endOf(start.version() - 1);
        sources.firstEntries(tableIds, List.copyOf(unsure.keySet()), before, Position.endOf(start.version()), first -> {
            Objects.requireNonNull(unsure.get(first.rowId()))
                    .noteOldRow(first, judge(first).versionsBefore(first), settled);
            return true;
        });
    }

    private Map<UUID, Touch> byRowId(Predicate<Touch> wanted) {
        return touches.stream()
                .filter(wanted)
                .collect(toMap(touch -> touch.rowId, touch -> touch, (one, other) -> other));
    }

    private Access judge(Entry entry) {
        var access = Objects.requireNonNull(accessByTable.get(entry.tableId()));
        access.requireJudgeable(entry);
        return access;
    }
}
