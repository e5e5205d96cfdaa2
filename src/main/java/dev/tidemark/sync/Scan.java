package dev.tidemark.sync;

import dev.tidemark.log.Position;
import dev.tidemark.log.RowId;
import dev.tidemark.rows.LiveRow;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Reads one batch of a table's live rows: all that the caller may see, or those whose memberships changed. */
final class Scan {
    /** A row that the user was granted and has lost. */
    private record Lost(LiveRow live, UUID rowId, Spans visible) {}

    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final TableView table;

    Scan(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        table = pull.view().table((int) progress.scanning.first());
    }

    void run() {
        long before = sources.head().version();
        var query = progress.sweeping
                ? table.candidateRows(
                        sources.access(table, progress.settled).changedWithin(progress.settled, progress.swept))
                : table.visibleRows();
        var read = sources.liveRows().after(sources.head(), query, progress.cursor, page.room(), page.roomInBytes());
        if (table.sourceIds().anyMatch(pull.refresh()::contains) || !progress.follows(table.id())) {
            return;
        }
        if (progress.sweeping) {
            sweep(read.rows(), before);
        } else {
            read.rows().forEach(live -> page.upsert(table.shape(), live.key(), live.row()));
        }
        progress.reachAtLeast(sources.head().version());
        if (read.more()) {
            progress.cursor = read.rows().get(read.rows().size() - 1).key();
        } else {
            progress.stopScanning(table.id());
        }
    }

    /** @param before a version sealed before the rows were read */
    private void sweep(List<LiveRow> rows, long before) {
        var access = sources.access(table, progress.settled);
        var lost = new ArrayList<Lost>();
        for (var live : rows) {
            var visible = access.versionsOf(table.shape(), live.row());
            if (!visible.variesWithin(progress.settled, progress.swept)) {
                continue;
            }
            if (!visible.contains(progress.swept)) {
                lost.add(new Lost(live, RowId.of(table.id(), live.key()), visible));
            } else if (visible.containsAll(before, sources.head().version())) {
                // Otherwise a later change of membership is on its way, and the next sweep decides.
                page.upsert(table.shape(), live.key(), table.project(table.shape(), live.row()));
            }
        }
        deleteIfEverSeen(lost);
    }

    /** A row that was written after the user lost access may have a key that the user never saw. The replay judges it. */
    private void deleteIfEverSeen(List<Lost> lost) {
        var settled = Position.endOf(progress.settled);
        var written =
                sources.lastWrites(table.id(), lost.stream().map(Lost::rowId).toList(), settled, sources.end());
        for (var row : lost) {
            long since = written.getOrDefault(row.rowId(), settled).version();
            if (row.visible().containsAny(since, progress.swept)) {
                page.delete(table.shape(), row.live().key());
            }
        }
    }
}
