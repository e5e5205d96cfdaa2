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
        this(pull, table, pull.sources.head().version());
    }

    /** For a read that began at that head. */
    LiveRead(Pull pull, TableView table, long headBefore) {
        this.pull = pull;
        this.table = table;

        this.headBefore = headBefore;
    }

    RowQuery query() {
        return isDecidedBySql()
                ? table.visibleRows(pull.progress.pass().params())
                : table.candidateRows(pull.visibility(table).at(headBefore));
    }

    /**
     * Call it once the head covers the read. It gives the caller's columns of a row, or null if the rule that it meets
     * hides it, or if access to it changed during the read, which a replay or a sweep then settles.
     */
    Function<LiveRow, byte @Nullable []> rowToSend() {
        if (isDecidedBySql()) {
            return live -> table.sendVisible(live.row());
        }
        var visibility = pull.visibility(table);
        long head = pull.sources.head().version();
        if (table.hasOneRule() && !visibility.variesWithin(headBefore, head)) {
            return live -> table.sendCandidate(live.row(), 0);
        }
        return live -> {
            var sight = visibility.of(table.shape(), live.row());
            return sight.showsThroughout(headBefore, head)
                    ? table.sendCandidate(live.row(), sight.columnsAt(head))
                    : null;
        };
    }

    private boolean isDecidedBySql() {
        return table.hasOneRule() && table.memberships().findAny().isEmpty();
    }
}
