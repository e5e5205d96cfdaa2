package dev.tidemark.sync.pull;

import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.UUID;

/**
 * Sends one batch of the rows whose memberships changed in the pass. It takes only those that have no entry since the
 * pass's base, which were at its target what they are now. The log has the others.
 */
final class Sweep {
    private record Regranted(LiveRow live, UUID rowId, NumberSet visible) {}

    private final Pull pull;
    private final PageItems page;
    private final PassJudge pass;
    private final TableScan scan;
    private final TableView table;

    Sweep(Pull pull) {
        this.pull = pull;
        page = pull.page;
        pass = pull.judge();
        scan = new TableScan(pull);
        table = scan.table();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        var candidates = pull.visibility(table).changedWithin(pass.base(), pass.target());
        var read = scan.read(table.candidateRows(candidates), page.nextBatch());
        if (read == null) {
            return true;
        }
        for (var row : unwritten(read.rows())) {
            byte[] key = row.live().key();
            boolean wanted = row.visible().contains(pass.target());
            if (wanted && !row.visible().contains(pass.now())) {
                pull.progress.arriveNoSoonerThan(pass.now());
            } else if (!page.fits(new ItemKey(table.id(), key))) {
                return false;
            } else if (wanted) {
                page.upsert(
                        table.shape(), key, table.projectCandidate(row.live().row()));
            } else {
                page.delete(table.shape(), key);
            }
            scan.pass(row.live());
        }
        scan.pass(read);
        return true;
    }

    private List<Regranted> unwritten(List<LiveRow> rows) {
        var visibility = pull.visibility(table);
        var regranted = rows.stream()
                .map(live -> new Regranted(
                        live, RowId.of(table.id(), live.key()), visibility.versionsOf(table.shape(), live.row())))
                .filter(row -> pass.regrants(row.visible()))
                .toList();
        var written = pull.sources.lastWrites(
                List.of(table.id()),
                regranted.stream().map(Regranted::rowId).toList(),
                pass.start(),
                pull.sources.end());
        return regranted.stream()
                .filter(row -> !written.containsKey(row.rowId()))
                .toList();
    }
}
