package dev.tidemark.sync.pull;

import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.sync.view.TableView;
import org.jspecify.annotations.Nullable;

/** Goes through a table's live rows in key order, for a load or a sweep. */
final class TableScan {
    private final Pull pull;
    private final TableView table;

    TableScan(Pull pull) {
        this.pull = pull;
        table = pull.view().table(pull.progress.cursor().tableId());
    }

    TableView table() {
        return table;
    }

    /** Null if DDL overtook the read. */
    LiveRows.@Nullable Page read(RowQuery query, int rows) {
        var sources = pull.sources;
        var read = sources.liveRows()
                .after(
                        sources.head(),
                        query.markingTooLarge(),
                        pull.progress.cursor().lastKey(),
                        rows,
                        pull.page.roomInBytes());
        return pull.refresh().test(table) ? read : null;
    }

    /** Moves the client past this row. */
    void pass(LiveRow row) {
        pull.progress.moveCursor(cursor -> cursor.after(row.key()));
    }

    /** Moves the client past all of the rows. */
    void pass(LiveRows.Page read) {
        if (read.more()) {
            pass(read.rows().get(read.rows().size() - 1));
        } else {
            pull.progress.moveCursor(cursor -> cursor.without(table.id()));
        }
    }
}
