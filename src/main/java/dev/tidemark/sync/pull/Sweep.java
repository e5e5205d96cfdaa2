package dev.tidemark.sync.pull;

import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.view.TableView;
import java.util.List;
import java.util.UUID;

/**
 * Sends one batch of the rows whose memberships or params changed in the pass. It takes only those that have no entry since the
 * pass's base, which were at its target what they are now. The log has the others.
 */
final class Sweep {
    private record Regranted(LiveRow live, UUID rowId, Sight sight) {}

    private final Pull pull;
    private final PageItems page;
    private final PassJudge judge;
    private final TableScan scan;
    private final TableView table;

    Sweep(Pull pull) {
        this.pull = pull;
        page = pull.page;
        judge = pull.judge();
        scan = new TableScan(pull);
        table = scan.table();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        var candidates = pull.visibility(table).changedWithin(judge.pass().base(), judge.target());
        var read = scan.read(table.candidateRows(candidates), page.nextBatch());
        if (read == null) {
            return true;
        }
        for (var row : unwritten(read.rows())) {
            byte[] key = row.live().key();
            boolean wanted = judge.wants(row.sight());
            if (wanted && !judge.stillAllows(row.sight(), row.sight())) {
                pull.progress.arriveNoSoonerThan(judge.now());
            } else if (!page.fits(new ItemKey(table.id(), key))) {
                return false;
            } else if (wanted) {
                page.upsert(
                        table,
                        key,
                        table.sendCandidate(row.live().row(), row.sight().columnsAt(judge.target())),
                        row.live().tooLarge());
            } else {
                page.delete(table, key);
            }
            scan.pass(row.live());
        }
        scan.pass(read);
        return true;
    }

    private List<Regranted> unwritten(List<LiveRow> rows) {
        var visibility = pull.visibility(table);
        var regranted = rows.stream()
                .map(live ->
                        new Regranted(live, RowId.of(table.id(), live.key()), visibility.of(table.shape(), live.row())))
                .filter(row -> judge.regrants(row.sight()))
                .toList();
        var written = pull.sources.lastWrites(
                List.of(table.id()),
                regranted.stream().map(Regranted::rowId).toList(),
                judge.start(),
                pull.sources.end());
        return regranted.stream()
                .filter(row -> !written.containsKey(row.rowId()))
                .toList();
    }
}
