package dev.tidemark.sync;

import dev.tidemark.log.Position;
import dev.tidemark.rows.TableChangedException;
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
 *   <li>Scan live rows, to load tables or to sweep up after changed memberships. What it reads is newer than the
 *       client's position, so it moves the target to a version sealed after the read.
 *   <li>Replay the log up to the target.
 *   <li>Begin a scan if one is due. Otherwise the client holds exactly the target's commit.
 * </ol>
 */
final class Pull {
    private final Sources sources;
    private final Supplier<View> viewAtHead;
    private final Progress progress;
    private final PageItems page;
    private final long previousHead;
    private View view;
    private Map<Integer, Access> finalAccess = Map.of();

    /** @param viewAtHead gives the view as of the sources' head, which moves */
    Pull(Sources sources, Supplier<View> viewAtHead, View view, Progress progress, int limit) {
        this.sources = sources;
        this.viewAtHead = viewAtHead;
        this.view = view;
        this.progress = progress;
        page = new PageItems(limit);
        previousHead = progress.seen;
    }

    /** Where a client with no token starts. */
    static Progress firstLoad(View view, long version) {
        var progress = new Progress(version);
        progress.held = view.ids();
        progress.grants = view.grants();
        progress.scanning = view.ids();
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

    /** After a page that ends the loop: each table's rule, with the memberships of that moment. */
    Map<Integer, Access> finalAccess() {
        return finalAccess;
    }

    /** The rule of each table that entries apply to. */
    Map<Integer, Access> accessByTable() {
        var byTable = new HashMap<Integer, Access>();
        for (var table : view.tables().values()) {
            if (progress.follows(table.id())) {
                byTable.put(table.id(), sources.access(table, progress.settled));
            }
        }
        return byTable;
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
        } catch (Reload needed) {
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
        if (progress.clears.isEmpty() && progress.scanning.isEmpty()) {
            if (progress.position.isBefore(Position.endOf(progress.target))) {
                return new Replay(this, sources, progress, page).run();
            }
            finalAccess = accessByTable();
            progress.caughtUp = !beginScan(finalAccess) && !moveTarget();
            return !progress.caughtUp;
        }
        if (page.room() == 0) {
            return false;
        }
        if (progress.clears.isEmpty()) {
            new Scan(this, sources, progress, page).run();
        } else {
            sendClear();
        }
        return true;
    }

    private void sendClear() {
        int shapeId = (int) progress.clears.first();
        var shape = sources.shape(shapeId);
        if (view.mayName().test(shape.name())) {
            page.clear(shape);
        }
        progress.clears = progress.clears.without(Spans.of(shapeId));
    }

    private boolean beginScan(Map<Integer, Access> accessByTable) {
        long reached = progress.position.version();
        var regranted = Spans.of(accessByTable.entrySet().stream()
                .filter(table -> progress.swept < reached && table.getValue().variesWithin(progress.swept, reached))
                .mapToLong(Map.Entry::getKey));
        progress.sweeping = !regranted.isEmpty();
        progress.settled = progress.sweeping ? progress.swept : reached;
        progress.swept = reached;
        if (progress.sweeping) {
            progress.scanning = regranted;
        } else {
            progress.scanning = progress.waiting;
            progress.waiting = Spans.NONE;
        }
        return !progress.scanning.isEmpty();
    }

    /** A client that is slower than the writers would never catch the head, so it gets only a few targets. */
    private boolean moveTarget() {
        long head = sources.head().version();
        boolean writesPaused = head == previousHead;
        if (progress.target == head || (progress.targetsLeft == 0 && !writesPaused)) {
            progress.targetsLeft = Progress.TARGETS_PER_CATCH_UP;
            return false;
        }
        progress.targetsLeft = Math.max(0, progress.targetsLeft - 1);
        progress.target = head;
        return true;
    }

    private Reconciler reconciler() {
        return new Reconciler(progress, view, sources);
    }
}
