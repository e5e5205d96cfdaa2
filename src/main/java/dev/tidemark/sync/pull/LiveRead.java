package dev.tidemark.sync.pull;

import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.sync.view.TableView;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One read of the live rows that a caller may see. Memberships come from the log and not from their tables: a snapshot
 * can have a commit without one that the log puts before it, and no later item would make up for the difference.
 */
final class LiveRead {
    private final Pull pull;
    private final TableView table;

    private final long headBefore;

    /** Create it before the read. */
    LiveRead(Pull pull, TableView table) {
        this.pull = pull;
        this.table = table;

        headBefore = pull.sources.head().version();
    }

    RowQuery query() {
        return table.readsMemberships()
                ? table.candidateRows(pull.visibility(table).visibleAt(headBefore))
                : table.visibleRows();
    }

    /**
     * Call it once the head covers the read. It gives the caller's columns of a row, or null if access to the row
     * changed during the read. A replay or a sweep then settles that row.
     */
    Function<LiveRow, byte @Nullable []> rowToSend() {
        if (!table.readsMemberships()) {
            return LiveRow::row;
        }
        var visibility = pull.visibility(table);
        long head = pull.sources.head().version();
        boolean steady = !visibility.variesWithin(headBefore, head);
        return live ->
                steady || visibility.versionsOf(table.shape(), live.row()).containsAll(headBefore, head)
                        ? table.projectCandidate(live.row())
                        : null;
    }
}
