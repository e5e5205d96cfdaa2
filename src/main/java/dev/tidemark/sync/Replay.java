package dev.tidemark.sync;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.catalog.CaptureMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns the next stretch of the log into items, as far as the page has room. */
final class Replay {
    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final View view;
    private final Round round;
    private final Touches touches;
    private final Differences differences;
    private final Set<Integer> tablesRead = new HashSet<>();

    Replay(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        view = pull.view();
        round = pull.round();
        touches = new Touches(sources, view, pull.accessByTable(), progress.position);
        differences = new Differences(round, touches);
    }

    /** Goes towards the target. Returns false when the page is complete. */
    boolean towardsTarget() {
        if (progress.position.equals(round.start())) {
            progress.netted = view.tables().values().stream().anyMatch(TableView::isFiltered);
        }
        touches.read(round.end(), page.nextBatch(), round::everShows);
        return send(differences.within(progress.netted));
    }

    /** Goes from the target towards the head, for what a sweep missed. Returns false when the page is complete. */
    boolean afterSweep() {
        touches.read(sources.end(), page.nextBatch(), round::regrants);
        return send(differences.missedBySweep());
    }

    private boolean send(List<Difference> due) {
        if (differences.withholdWhatIsHiddenNow(due)) {
            progress.arriveNoSoonerThan(round.now());
        }
        int count =
                page.howManyFit(due.stream().map(difference -> difference.key).toList());
        while (!readCurrentRows(due.subList(0, count))) {
            count /= 2;
        }
        if (wasOvertaken()) {
            return true;
        }
        for (int i = 0; i < due.size(); i++) {
            var difference = due.get(i);
            if (i == count || !page.fits(difference.key)) {
                progress.position = difference.resumeAt;
                return false;
            }
            send(difference);
        }
        progress.position = touches.reached();
        return true;
    }

    /** Fills in the rows that the log lacks. Returns false if they are too large for one page. */
    private boolean readCurrentRows(List<Difference> due) {
        var lacking = due.stream()
                .filter(difference -> difference.isUpsert() && difference.row == null)
                .collect(groupingBy(
                        difference -> difference.table.id(),
                        toMap(difference -> difference.key, difference -> difference)));
        long room = page.roomInBytes();
        for (var ofTable : lacking.entrySet()) {
            tablesRead.add(ofTable.getKey());
            var keys = ofTable.getValue().keySet().stream().map(RowKey::key).toList();
            var read = sources.liveRows().withKeys(view.table(ofTable.getKey()).visibleRows(), keys, room);
            if (due.size() > 1 && (read.more() || room <= 0)) {
                return false;
            }
            for (var live : read.rows()) {
                var difference = ofTable.getValue().get(new RowKey(ofTable.getKey(), live.key()));
                if (difference != null) {
                    difference.row = live.row();
                    room -= live.row().length;
                }
            }
        }
        return true;
    }

    /** Whether DDL overtook a table that current rows were read from. */
    private boolean wasOvertaken() {
        if (tablesRead.isEmpty()) {
            return false;
        }
        var altered = pull.refresh();
        for (int tableId : tablesRead) {
            if (view.table(tableId).sourceIds().anyMatch(altered::contains) || !progress.follows(tableId)) {
                return true;
            }
            if (view.table(tableId).shape().capture() == CaptureMode.ROWS) {
                // A table of keys has no past rows, and under steady writes would never let its client arrive.
                progress.arriveNoSoonerThan(sources.head().version());
            }
        }
        return false;
    }

    /** A current row that was not found has an entry or a change of membership ahead, which sends the delete. */
    private void send(Difference difference) {
        if (!progress.follows(difference.table.id())) {
            return;
        }
        if (difference.row != null) {
            page.upsert(difference.table.shape(), difference.key.key(), difference.row);
        } else if (!difference.isUpsert()) {
            page.delete(difference.table.shape(), difference.key.key());
        }
    }
}
