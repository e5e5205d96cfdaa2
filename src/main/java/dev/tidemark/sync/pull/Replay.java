package dev.tidemark.sync.pull;

import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import java.util.List;

/** Turns the next stretch of the log into items, as far as the page has room. */
final class Replay {
    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final View view;
    private final SyncPass round;
    private final LogStretch touches;
    private final DueItems differences;

    Replay(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        view = pull.view();
        round = pull.round();
        touches = new LogStretch(sources, view, pull.accessByTable(), progress.position);
        differences = new DueItems(round, touches, sources.pageBytes());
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

    private boolean send(List<DueItem> due) {
        if (differences.withholdWhatIsHiddenNow(due)) {
            progress.arriveNoSoonerThan(round.now());
        }
        int count =
                page.howManyFit(due.stream().map(difference -> difference.key).toList());
        var currentRows = new CurrentRows(pull, sources, progress);
        while (!currentRows.read(due.subList(0, count), page.roomInBytes())) {
            count /= 2;
        }
        if (!currentRows.fillIn()) {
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

    /** A current row that was not filled in has an entry or a change of membership ahead, which settles it. */
    private void send(DueItem difference) {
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
