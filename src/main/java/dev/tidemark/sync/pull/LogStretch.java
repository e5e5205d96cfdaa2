package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;

/** The next stretch of the log, less the entries that cannot concern the caller. */
final class LogStretch {
    private static final int BYTES_PER_ENTRY = 200;

    private final Sources sources;
    private final View view;
    private final Map<Integer, TableVisibility> visibilityByTable;
    private final List<Integer> tableIds;
    private final Position start;
    private final List<JudgedEntry> all = new ArrayList<>();
    private final Map<UUID, JudgedEntry> lastByRow = new HashMap<>();
    private Position reached;
    private long bytes;

    /** @param start the stretch begins after it */
    LogStretch(Sources sources, View view, Map<Integer, TableVisibility> visibilityByTable, Position start) {
        this.sources = sources;
        this.view = view;
        this.visibilityByTable = visibilityByTable;
        this.start = start;
        tableIds = List.copyOf(visibilityByTable.keySet());
        reached = start;
    }

    /** Takes the entries whose old or new row passes the test, until it has that many rows. */
    void read(Position until, int rows, Predicate<Sight> matters) {
        var interests = new HashMap<Integer, Interest>();
        visibilityByTable.forEach((tableId, visibility) -> interests.put(tableId, visibility.interest(tableId)));
        boolean whole = sources.entries(interests, start, until, entry -> {
            // An entry that cannot be judged reloads the table, which it need not for those whom its values rule out.
            if (entry.op().changesOneRow()
                    && (visibility(entry).canJudge(entry)
                            || Objects.requireNonNull(interests.get(entry.tableId()))
                                    .includes(entry))) {
                var judged = judge(entry);
                if ((matters.test(judged.before()) || matters.test(judged.after())) && !take(judged, rows)) {
                    return false;
                }
            }
            reached = entry.at();
            return !sources.isOverdue();
        });
        reached = whole ? until : reached;
    }

    List<JudgedEntry> all() {
        return all;
    }

    Map<UUID, JudgedEntry> lastByRow() {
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

    JudgedEntry judge(Entry entry) {
        return JudgedEntry.of(entry, view.table(entry.tableId()), visibility(entry), reached);
    }

    TableVisibility visibility(Entry entry) {
        return Objects.requireNonNull(visibilityByTable.get(entry.tableId()));
    }

    private boolean take(JudgedEntry judged, int rows) {
        if (bytes >= sources.pageBytes() || (lastByRow.size() >= rows && !lastByRow.containsKey(judged.rowId()))) {
            return false;
        }
        all.add(judged);
        lastByRow.put(judged.rowId(), judged);
        bytes += BYTES_PER_ENTRY + judged.entry().size();
        return true;
    }
}
