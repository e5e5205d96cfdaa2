package dev.tidemark.sync.pull;

import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.view.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Sends one batch of the rows whose memberships or params changed in the pass. It takes only those that have no entry since the
 * pass's base, which were at its target what they are now. The log has the others.
 */
final class Sweep {
    /** @param place in the batch */
    private record Regranted(int place, LiveRow live, UUID rowId, Sight sight) {}

    private final Pull pull;
    private final PageItems page;
    private final PassJudge judge;
    private final TableScan scan;
    private final TableView table;

    Sweep(Pull pull, RowsReadAhead readAhead) {
        this.pull = pull;
        page = pull.page;
        judge = pull.judge();
        scan = new TableScan(pull, readAhead);
        table = scan.table();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        int rows = page.nextBatch();
        var read = scan.resume(rows);
        if (read == null) {
            var candidates = pull.visibility(table).changedWithin(judge.pass().base(), judge.target());
            read = scan.read(table.candidateRows(candidates), false, rows);
        }
        if (read == null) {
            return true;
        }
        for (var row : unwritten(read.rows())) {
            if (!send(row)) {
                scan.pass(row.place());
                return false;
            }
        }
        scan.pass(read.rows().size());
        return true;
    }

    /** Returns false if the page has no room for it. */
    private boolean send(Regranted row) {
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
        return true;
    }

    private List<Regranted> unwritten(List<LiveRow> rows) {
        var visibility = pull.visibility(table);
        var regranted = new ArrayList<Regranted>();
        for (int place = 0; place < rows.size(); place++) {
            var live = rows.get(place);
            var sight = visibility.of(table.shape(), live.row());
            if (judge.regrants(sight)) {
                regranted.add(new Regranted(place, live, RowId.of(table.id(), live.key()), sight));
            }
        }
        var written = pull.sources.written(
                table.id(), regranted.stream().map(Regranted::rowId).toList(), judge.start());
        return regranted.stream().filter(row -> !written.contains(row.rowId())).toList();
    }
}
