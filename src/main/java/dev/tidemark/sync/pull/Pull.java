package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.membership.ReloadNeeded;
import dev.tidemark.sync.membership.Visibility;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.sync.view.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Fills one page. A client goes through rounds of these steps, and a page may end anywhere among them:
 *
 * <ol>
 *   <li>Clear the tables that are gone or must be reloaded.
 *   <li>Load the tables that are due, from their live rows.
 *   <li>Replay the log up to the target.
 *   <li>Sweep up the rows whose memberships changed, as they were at the target.
 *   <li>Begin another round if one is due. Otherwise the client holds exactly the target's commit.
 * </ol>
 */
final class Pull {
    private final Sources sources;
    private final Supplier<View> viewAtHead;
    private final Progress progress;
    private final PageItems page;
    private final boolean tokenMayLag;
    private final long previousHead;
    /** The head when the request came. It stays put, so that a round which reaches it has nothing to withhold. */
    private final long now;

    private View view;
    private Map<Integer, Visibility> finalAccess = Map.of();

    /** @param viewAtHead gives the view as of the sources' head, which moves */
    Pull(Sources sources, Supplier<View> viewAtHead, View view, Progress progress, SyncRequest request) {
        this.sources = sources;
        this.viewAtHead = viewAtHead;
        this.view = view;
        this.progress = progress;
        page = new PageItems(request.limit(), sources.pageBytes());
        tokenMayLag = request.tokenMayLag();
        previousHead = progress.seen;
        now = sources.head().version();
    }

    /** Where a client with no token starts. */
    static Progress firstLoad(View view, long version) {
        var progress = new Progress(version);
        progress.held = view.ids();
        progress.grants = view.grants();
        progress.waiting = view.ids();
        progress.beginLoad();
        return progress;
    }

    /** Moves the progress on by one page. */
    List<SyncItem> fill() {
        progress.caughtUp = false;
        reconciler().run();
        boolean goOn;
        do {
            goOn = tryStep();
        } while (goOn && !sources.isOverdue());
        return page.toList();
    }

    boolean endedBehind() {
        return progress.caughtUp && progress.target < now;
    }

    /** After a page that ends the loop: each table's rule, with the memberships of that moment. */
    Map<Integer, Visibility> finalAccess() {
        return finalAccess;
    }

    /** The rule of each table that entries apply to. */
    Map<Integer, Visibility> accessByTable() {
        var byTable = new HashMap<Integer, Visibility>();
        for (var table : view.tables().values()) {
            if (progress.follows(table.id())) {
                byTable.put(table.id(), sources.access(table, progress.base));
            }
        }
        return byTable;
    }

    SyncPass round() {
        return new SyncPass(
                progress.base, progress.target, progress.blurred || tokenMayLag, Math.max(now, progress.target));
    }

    View view() {
        return view;
    }

    /**
     * Moves to a head that covers whatever was just read from a live table, and returns the ids of tables whose rows
     * that makes unreliable.
     */
    Set<Integer> refresh() {
        sources.refresh();
        view = viewAtHead.get();
        return reconciler().run();
    }

    private boolean tryStep() {
        try {
            return step();
        } catch (ReloadNeeded needed) {
            reconciler().reload(view.table(needed.tableId()));
            return true;
        } catch (TableChangedException overtaken) {
            var before = sources.head();
            refresh();
            if (sources.head().version() == before.version()) {
                throw overtaken;
            }
            return true;
        }
    }

    /** Returns false when the page is complete. */
    private boolean step() {
        boolean isLoading = !progress.sweeping && !progress.scanning.isEmpty();
        if (!progress.clears.isEmpty() || isLoading) {
            if (page.room() == 0) {
                return false;
            }
            if (progress.clears.isEmpty()) {
                new Load(this, sources, progress, page, previousHead).run();
            } else {
                sendClear();
            }
            return true;
        }
        if (progress.position.isBefore(Position.endOf(progress.target))) {
            return new Replay(this, sources, progress, page).towardsTarget();
        }
        if (!progress.scanning.isEmpty()) {
            return new Sweep(this, sources, progress, page).run();
        }
        if (progress.sweeping && progress.position.isBefore(sources.end())) {
            return new Replay(this, sources, progress, page).afterSweep();
        }
        return endRound();
    }

    private boolean endRound() {
        finalAccess = accessByTable();
        if (!progress.sweeping && beginSweep(finalAccess)) {
            return true;
        }
        progress.endRound();
        if (!progress.waiting.isEmpty() && progress.loadAt <= progress.target) {
            progress.beginLoad();
        } else if (!progress.waiting.isEmpty() || progress.arriveAt > progress.target || wantsNewerTarget()) {
            progress.target = sources.head().version();
        } else {
            progress.caughtUp = true;
        }
        return !progress.caughtUp;
    }

    private void sendClear() {
        int shapeId = (int) progress.clears.first();
        var shape = sources.shape(shapeId);
        if (view.mayName().test(shape.name())) {
            page.clear(shape);
        }
        progress.clears = progress.clears.without(NumberSet.of(shapeId));
    }

    private boolean beginSweep(Map<Integer, Visibility> accessByTable) {
        progress.scanning = NumberSet.of(accessByTable.entrySet().stream()
                .filter(table -> progress.base < progress.target
                        && table.getValue().variesWithin(progress.base, progress.target))
                .mapToLong(Map.Entry::getKey));
        progress.sweeping = !progress.scanning.isEmpty();
        return progress.sweeping;
    }

    /** A client that is slower than the writers would never catch the head, so it gets only a few targets. */
    private boolean wantsNewerTarget() {
        boolean writesPaused = now == previousHead;
        if (progress.target >= now || (progress.targetsLeft == 0 && !writesPaused)) {
            progress.targetsLeft = Progress.TARGETS_PER_CATCH_UP;
            return false;
        }
        progress.targetsLeft = Math.max(0, progress.targetsLeft - 1);
        return true;
    }

    private Reconciler reconciler() {
        return new Reconciler(progress, view, sources);
    }
}
