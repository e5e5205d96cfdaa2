package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a table's live rows. They are newer than the round's base, so the target moves to a version sealed later. */
final class Load {
    /** Smaller pages come from clients that are in no hurry. */
    private static final int LEAST_ROWS_TO_READ_AHEAD = 100;

    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final long previousHead;
    private final TableScan scan;
    private final TableView table;

    /** @param previousHead the head of the client's previous page */
    Load(Pull pull, Sources sources, Progress progress, PageItems page, long previousHead) {
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        this.previousHead = previousHead;
        scan = new TableScan(pull, sources, progress, page);
        table = scan.table();
    }

    void run() {
        int rows = page.room();
        while (sendBatch(rows) && page.room() > 0 && !sources.isOverdue()) {
            rows = page.nextBatch();
        }
    }

    /** Returns whether it passed over rows, and the table has more. */
    private boolean sendBatch(int rows) {
        // A LiveRead lists all of the memberships, too slow for every page. A join is right unless they change.
        long headBefore = sources.head().version();
        var read = read(rows);
        if (read == null || !membershipsChangedAfter(headBefore)) {
            return read != null && send(read, LiveRow::row);
        }
        var listed = new LiveRead(sources, table, progress.base);
        read = scan.read(listed.query(), rows);
        return read != null && send(read, listed.rowToSend());
    }

    private boolean send(LiveRows.Page read, Function<LiveRow, byte @Nullable []> rowToSend) {
        progress.target = sources.head().version();
        var left = leftToReplay(read.rows());
        for (var live : read.rows()) {
            byte[] row = rowToSend.apply(live);
            if (row != null && (left.isEmpty() || !left.contains(rowId(live)))) {
                if (!page.fits(new ItemKey(table.id(), live.key()))) {
                    return false;
                }
                page.upsert(table.shape(), live.key(), row);
            }
            progress.cursor = live.key();
        }
        scan.pass(read);
        return read.more() && !left.isEmpty();
    }

    private boolean membershipsChangedAfter(long version) {
        var tableIds =
                table.where().memberships().map(Membership::tableId).distinct().toList();
        var start = Position.endOf(version);
        if (sources.entries(tableIds, start, sources.end(), entry -> false)) {
            return false;
        }
        var access = sources.access(table, progress.base);
        return !sources.entries(tableIds, start, sources.end(), entry -> !access.isOutdatedBy(entry));
    }

    /** Rows that a rule tests are never read ahead, because they need access now. */
    private LiveRows.@Nullable Page read(int rows) {
        byte[] cursor = progress.cursor;
        if (cursor == null || table.isFiltered() || rows < LEAST_ROWS_TO_READ_AHEAD) {
            return scan.read(table.visibleRows(), rows);
        }
        var kept = sources.spareRows()
                .take(placeAfter(cursor), previousHead, sources.head().version());
        var read = kept != null ? kept : scan.read(table.visibleRows(), RowsReadAhead.rowsFor(rows));
        if (read == null || read.rows().size() <= rows) {
            return read;
        }
        var rest = List.copyOf(read.rows().subList(rows, read.rows().size()));
        sources.spareRows()
                .keep(
                        placeAfter(read.rows().get(rows - 1).key()),
                        new LiveRows.Page(rest, read.more()),
                        sources.head().version());
        return new LiveRows.Page(read.rows().subList(0, rows), true);
    }

    /**
     * New rows, which the replay sends anyway. A load that sent them would never end while writers add more than a page
     * ahead of it between two pulls. It has then run into new rows, so one look at the batch's last row tells.
     */
    private Set<UUID> leftToReplay(List<LiveRow> rows) {
        boolean writesPaused = sources.head().version() == previousHead;
        if (writesPaused
                || rows.isEmpty()
                || insertedSinceBase(rows.subList(rows.size() - 1, rows.size())).isEmpty()) {
            return Set.of();
        }
        return insertedSinceBase(rows);
    }

    private Set<UUID> insertedSinceBase(List<LiveRow> rows) {
        return sources.inserted(table.id(), rows.stream().map(this::rowId).toList(), Position.endOf(progress.base));
    }

    private RowsReadAhead.Place placeAfter(byte[] key) {
        return RowsReadAhead.Place.of(sources.head(), table, progress.base, key);
    }

    private UUID rowId(LiveRow live) {
        return RowId.of(table.id(), live.key());
    }
}
