package dev.tidemark.sync.pull;

import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.UUID;

/**
 * Sends one batch of the rows whose memberships changed in the round. It takes only those that have no entry since the
 * round's base, which were at its target what they are now. The log has the others.
 */
final class Sweep {
    private record Regranted(LiveRow live, UUID rowId, NumberSet visible) {}

    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final SyncPass round;
    private final TableScan scan;
    private final TableView table;

    Sweep(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        round = pull.round();
        scan = new TableScan(pull, sources, progress, page);
        table = scan.table();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        var candidates = sources.access(table, round.base()).changedWithin(round.base(), round.target());
        var read = scan.read(table.candidateRows(candidates), page.nextBatch());
        if (read == null) {
            return true;
        }
        for (var row : unwritten(read.rows())) {
            byte[] key = row.live().key();
            boolean wanted = row.visible().contains(round.target());
            if (wanted && !row.visible().contains(round.now())) {
                progress.arriveNoSoonerThan(round.now());
            } else if (!page.fits(new ItemKey(table.id(), key))) {
                return false;
            } else if (wanted) {
                page.upsert(
                        table.shape(), key, table.projectCandidate(row.live().row()));
            } else {
                page.delete(table.shape(), key);
            }
            progress.cursor = key;
        }
        scan.pass(read);
        return true;
    }

    private List<Regranted> unwritten(List<LiveRow> rows) {
        var access = sources.access(table, round.base());
        var regranted = rows.stream()
                .map(live -> new Regranted(
                        live, RowId.of(table.id(), live.key()), access.versionsOf(table.shape(), live.row())))
                .filter(row -> round.regrants(row.visible()))
                .toList();
        var written = sources.lastWrites(
                List.of(table.id()), regranted.stream().map(Regranted::rowId).toList(), round.start(), sources.end());
        return regranted.stream()
                .filter(row -> !written.containsKey(row.rowId()))
                .toList();
    }
}
