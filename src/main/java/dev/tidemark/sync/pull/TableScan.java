package dev.tidemark.sync.pull;

import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Goes through a table's live rows in key order, for a load or a sweep. */
final class TableScan {
    /** Smaller pages come from clients that are in no hurry. */
    private static final int LEAST_ROWS_TO_READ_AHEAD = 100;

    private final Pull pull;
    private final Sources sources;
    private final RowsReadAhead readAhead;
    private final TableView table;
    private ScannedRows current = new ScannedRows(List.of(), false, false, 0);

    TableScan(Pull pull, RowsReadAhead readAhead) {
        this.pull = pull;
        this.readAhead = readAhead;
        sources = pull.sources;
        table = pull.view().table(pull.progress.cursor().tableId());
    }

    TableView table() {
        return table;
    }

    /** Up to that many of the rows that an earlier page read beyond its end. Null if there are none. */
    @Nullable
    ScannedRows resume(int rows) {
        byte[] cursor = pull.progress.cursor().lastKey();
        var kept = cursor == null
                ? null
                : readAhead.take(
                        RowsReadAhead.Place.of(pull, table, cursor),
                        pull.previousHead,
                        sources.head().version());
        return kept == null ? null : begin(kept, rows);
    }

    /** Up to that many rows. Null if DDL overtook the read. */
    @Nullable
    ScannedRows read(RowQuery query, boolean asSent, int rows) {
        byte[] cursor = pull.progress.cursor().lastKey();
        int limit = pull.page.limit();
        boolean readsAhead = cursor != null && limit >= LEAST_ROWS_TO_READ_AHEAD;
        int asked = readsAhead ? Math.max(rows, RowsReadAhead.rowsFor(limit)) : rows;
        var read = asSent && cursor != null ? readAhead.finish(RowsReadAhead.Place.of(pull, table, cursor)) : null;
        if (read == null) {
            read = reading(query, asSent, cursor, asked, pull.page.roomInBytes())
                    .get();
        }
        if (!pull.refresh().test(table)) {
            return null;
        }
        if (asSent && readsAhead && read.more() && read.rows().size() >= LEAST_ROWS_TO_READ_AHEAD) {
            byte[] last = read.rows().get(read.rows().size() - 1).key();
            readAhead.begin(
                    RowsReadAhead.Place.of(pull, table, last), reading(query, true, last, asked, sources.pageBytes()));
        }
        return begin(read, rows);
    }

    /** Moves the client past that many of the rows, and keeps the others for its next page. */
    void pass(int passed) {
        if (passed == current.rows().size() && !current.more()) {
            pull.progress.moveCursor(cursor -> cursor.without(table.id()));
            return;
        }
        if (passed > 0) {
            LiveRow last = current.rows().get(passed - 1);
            pull.progress.moveCursor(cursor -> cursor.after(last.key()));
        }
        byte[] cursor = pull.progress.cursor().lastKey();
        // A sweep looks at one row more than fits, which alone would not spare the next page its read.
        int left = current.rows().size() - passed;
        if (cursor != null && left >= (current.more() && !current.asSent() ? LEAST_ROWS_TO_READ_AHEAD : 1)) {
            readAhead.keep(
                    RowsReadAhead.Place.of(pull, table, cursor),
                    current.without(passed),
                    sources.head().version());
        }
    }

    /** A read as of the present head, which may be run on another thread. */
    private Supplier<ScannedRows> reading(
            RowQuery query, boolean asSent, byte @Nullable [] after, int rows, long bytes) {
        var head = sources.head();
        var liveRows = sources.liveRows();
        return () -> {
            var read = liveRows.after(head, query.markingTooLarge(), after, rows, bytes);
            return new ScannedRows(read.rows(), read.more(), asSent, head.version());
        };
    }

    private ScannedRows begin(ScannedRows read, int rows) {
        current = read;
        return read.first(rows);
    }
}
