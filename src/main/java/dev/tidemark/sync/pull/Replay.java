package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.sync.token.Phase;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import java.util.List;
import java.util.function.Function;

/** Turns the next stretch of the log into items, as far as the page has room. */
final class Replay {
    private final Pull pull;
    private final Progress progress;
    private final PageItems page;
    private final PassJudge pass;
    private final LogStretch stretch;
    private final DueItems items;

    Replay(Pull pull) {
        this.pull = pull;
        progress = pull.progress;
        page = pull.page;
        pass = pull.judge();
        stretch = new LogStretch(pull.sources, pull.view(), pull.visibilityByTable(), progress.position());
        items = new DueItems(pass, stretch, pull.sources.pageBytes());
    }

    /** Goes towards the target. Returns false when the page is complete. */
    boolean towardsTarget(Phase.Replaying phase) {
        var collapse = phase.position().equals(pass.start()) ? collapseFor(pull.view()) : phase.collapse();
        stretch.read(pass.end(), page.nextBatch(), pass::everShows);
        return send(items.within(collapse), position -> new Phase.Replaying(position, collapse));
    }

    /** Goes from the target towards the head, for what a sweep missed. Returns false when the page is complete. */
    boolean afterSweep() {
        stretch.read(pull.sources.end(), page.nextBatch(), pass::regrants);
        return send(items.missedBySweep(), Phase.Rechecking::new);
    }

    /** Only a caller with row rules must be kept from a row's states in between, so only such a caller pays for it. */
    private static Phase.Collapse collapseFor(View view) {
        return view.tables().values().stream().anyMatch(TableView::isFiltered)
                ? Phase.Collapse.PASS
                : Phase.Collapse.PAGE;
    }

    private boolean send(List<DueItem> due, Function<Position, Phase> phaseAt) {
        if (items.withholdWhatIsHiddenNow(due)) {
            progress.arriveNoSoonerThan(pass.now());
        }
        int count = page.howManyFit(due.stream().map(item -> item.key).toList());
        var currentRows = new CurrentRows(pull);
        while (!currentRows.read(due.subList(0, count), page.roomInBytes())) {
            count /= 2;
        }
        if (!currentRows.fillIn()) {
            return true;
        }
        for (int i = 0; i < due.size(); i++) {
            var item = due.get(i);
            if (i == count || !page.fits(item.key)) {
                progress.enter(phaseAt.apply(item.resumeAt));
                return false;
            }
            send(item);
        }
        progress.enter(phaseAt.apply(stretch.reached()));
        return true;
    }

    /** A current row that was not filled in has an entry or a change of membership ahead, which settles it. */
    private void send(DueItem item) {
        if (!progress.tables().follows(item.table.id())) {
            return;
        }
        if (item.row != null) {
            page.upsert(item.table, item.key.key(), item.row, item.tooLarge);
        } else if (!item.isUpsert()) {
            page.delete(item.table, item.key.key());
        }
    }
}
