package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a table's live rows. They are newer than the pass's base, so the target moves to a version sealed later. */
final class Load {
    /** Smaller pages come from clients that are in no hurry. */
    private static final int LEAST_ROWS_TO_READ_AHEAD = 100;

    private final Pull pull;
    private final Sources sources;
    private final PageItems page;
    private final RowsReadAhead readAhead;
    private final TableScan scan;
    private final TableView table;
    private final long base;

    Load(Pull pull, RowsReadAhead readAhead) {
        this.pull = pull;
        this.readAhead = readAhead;
        sources = pull.sources;
        page = pull.page;
        scan = new TableScan(pull);
        table = scan.table();
        base = pull.progress.pass().base();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        int rows = page.room();
        if (rows == 0) {
            return false;
        }
        while (sendBatch(rows) && page.room() > 0 && !sources.isOverdue()) {
            rows = page.nextBatch();
        }
        return true;
    }

    /** Returns whether it passed over rows, and the table has more. */
    private boolean sendBatch(int rows) {
        // A LiveRead is always right, but it puts every membership value into the query, which is too slow for each
        // page.
        // A join with the membership tables gives the same rows unless a membership changes during the read.
        if (table.hasOneRule()) {
            long headBefore = sources.head().version();
            var read = read(rows);
            if (read == null || !membershipsChangedAfter(headBefore)) {
                return read != null && send(read, live -> table.sendVisible(live.row()));
            }
        }
        var listed = new LiveRead(pull, table);
        var read = scan.read(listed.query(), rows);
        return read != null && send(read, listed.rowToSend());
    }

    private boolean send(LiveRows.Page read, Function<LiveRow, byte @Nullable []> rowToSend) {
        pull.progress.loadedAt(sources.head().version());
        var left = leftToReplay(read.rows());
        for (var live : read.rows()) {
            byte[] row = rowToSend.apply(live);
            if (row != null && (left.isEmpty() || !left.contains(rowId(live)))) {
                if (!page.fits(new ItemKey(table.id(), live.key()))) {
                    return false;
                }
                page.upsert(table, live.key(), row, live.tooLarge());
            }
            scan.pass(live);
        }
        scan.pass(read);
        return read.more() && !left.isEmpty();
    }

    private boolean membershipsChangedAfter(long version) {
        var tableIds = table.memberships().map(Membership::tableId).distinct().toList();
        var start = Position.endOf(version);
        if (sources.entries(tableIds, start, sources.end(), entry -> false)) {
            return false;
        }
        var visibility = pull.visibility(table);
        return !sources.entries(tableIds, start, sources.end(), entry -> !visibility.isOutdatedBy(entry));
    }

    /** Rows that a rule tests are never read ahead, because they need access now. */
    private LiveRows.@Nullable Page read(int rows) {
        var query = table.visibleRows(pull.progress.pass().params());
        byte[] cursor = pull.progress.cursor().lastKey();
        if (cursor == null || table.isFiltered() || rows < LEAST_ROWS_TO_READ_AHEAD) {
            return scan.read(query, rows);
        }
        var kept = readAhead.take(
                placeAfter(cursor), pull.previousHead, sources.head().version());
        var read = kept != null ? kept : scan.read(query, RowsReadAhead.rowsFor(rows));
        if (read == null || read.rows().size() <= rows) {
            return read;
        }
        var rest = List.copyOf(read.rows().subList(rows, read.rows().size()));
        readAhead.keep(
                placeAfter(read.rows().get(rows - 1).key()),
                new LiveRows.Page(rest, read.more()),
                sources.head().version());
        return new LiveRows.Page(read.rows().subList(0, rows), true);
    }

    /**
     * The rows that were inserted since the base, which the replay sends anyway. If the load sent them too, it would
     * never end while writers add more than a page between two pulls. Such rows pile up at the end of the key order, so
     * the others are looked up only if the batch's last row is one of them.
     */
    private Set<UUID> leftToReplay(List<LiveRow> rows) {
        boolean writesPaused = sources.head().version() == pull.previousHead;
        if (writesPaused
                || rows.isEmpty()
                || insertedSinceBase(rows.subList(rows.size() - 1, rows.size())).isEmpty()) {
            return Set.of();
        }
        return insertedSinceBase(rows);
    }

    private Set<UUID> insertedSinceBase(List<LiveRow> rows) {
        return sources.inserted(table.id(), rows.stream().map(this::rowId).toList(), Position.endOf(base));
    }

    private RowsReadAhead.Place placeAfter(byte[] key) {
        return RowsReadAhead.Place.of(sources.head(), table, base, key);
    }

    private UUID rowId(LiveRow live) {
        return RowId.of(table.id(), live.key());
    }
}
