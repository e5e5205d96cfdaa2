package dev.tidemark.sync.token;

import dev.tidemark.log.Position;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.view.View;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** How far one client has come. It travels in the token, and is all that the server knows about that client. */
public final class Progress {
    /** One target to get going, and one more in case the first had grown old by the time the client reached it. */
    private static final int TARGETS_PER_CATCH_UP = 2;

    final HeldTables tables = new HeldTables();

    /** The head at which the tables were last compared with the scope. No item came from a later state. */
    long seen;

    Pass pass;
    Phase phase = new Phase.CaughtUp();

    /** No page ends the loop before this version. */
    long arriveAt;

    int targetsLeft = TARGETS_PER_CATCH_UP;

    Progress(long version, Params params) {
        seen = version;
        pass = Pass.at(version, params);
    }

    /** Where a client with no token starts. */
    public static Progress firstLoad(View view, long version) {
        var progress = new Progress(version, Objects.requireNonNullElse(view.params(), Params.NONE));
        progress.tables.become(view);
        progress.beginLoad(view.ids());
        return progress;
    }

    public HeldTables tables() {
        return tables;
    }

    public Pass pass() {
        return pass;
    }

    public Phase phase() {
        return phase;
    }

    public long seen() {
        return seen;
    }

    public void see(long head) {
        seen = head;
    }

    public boolean hasParamsOf(View view) {
        return view.params() == null || view.params().equals(pass.params());
    }

    public boolean isCaughtUp() {
        return phase instanceof Phase.CaughtUp;
    }

    /** Entries up to here have been dealt with. */
    public Position position() {
        if (phase instanceof Phase.Replaying replaying) {
            return replaying.position();
        }
        if (phase instanceof Phase.Rechecking rechecking) {
            return rechecking.position();
        }
        return phase instanceof Phase.Loading ? pass.afterBase() : pass.afterTarget();
    }

    /** Where a load or a sweep stands. It has no tables in other phases. */
    public ScanCursor cursor() {
        if (phase instanceof Phase.Loading loading) {
            return loading.cursor();
        }
        return phase instanceof Phase.Sweeping sweeping ? sweeping.cursor() : ScanCursor.NONE;
    }

    public void enter(Phase next) {
        phase = next;
    }

    /** Moves a load or a sweep, which ends when it has no table left. Other phases stay as they are. */
    public void moveCursor(UnaryOperator<ScanCursor> move) {
        if (phase instanceof Phase.Loading loading) {
            load(move.apply(loading.cursor()));
        } else if (phase instanceof Phase.Sweeping sweeping) {
            var cursor = move.apply(sweeping.cursor());
            phase = cursor.tableIds().isEmpty() ? new Phase.Rechecking(pass.afterTarget()) : new Phase.Sweeping(cursor);
        }
    }

    /** Loaded rows may be as new as the head, so the replay must go that far. */
    public void loadedAt(long head) {
        pass = pass.towards(head, pass.start());
    }

    /** For a client that was sent a row newer than its target, or was not sent one that it has lost since. */
    public void arriveNoSoonerThan(long version) {
        arriveAt = Math.max(arriveAt, version);
    }

    /**
     * Begins the next pass if one is due, and otherwise ends the loop.
     *
     * @param now the head when the request came
     * @param writesPaused whether that was also the head of the client's previous page
     */
    public void endPass(View view, long now, boolean writesPaused) {
        pass = Pass.at(pass.target(), pass.params());
        if (tables.awaitLoad() && tables.loadAt <= pass.target()) {
            beginLoad(tables.toLoad);
        } else if (!hasParamsOf(view) && arriveAt <= pass.target()) {
            // Not while a row is withheld: a pass counts on the former params to tell what the client holds.
            pass = new Pass(pass.base(), seen, Pass.Start.EXACT, pass.params(), Objects.requireNonNull(view.params()));
            beginReplay();
        } else if (tables.awaitLoad() || arriveAt > pass.target() || takeNewerTarget(now, writesPaused)) {
            pass = pass.towards(seen, Pass.Start.EXACT);
            beginReplay();
        } else {
            phase = new Phase.CaughtUp();
        }
    }

    /** For a client that is not slow but back after a break, and expects what was committed meanwhile. */
    public void renewTargets() {
        targetsLeft = TARGETS_PER_CATCH_UP;
    }

    /** Moves a client that has caught up over versions that do not concern it. */
    public void skipTo(long version) {
        if (version > position().version()) {
            seen = Math.max(seen, version);
            pass = Pass.at(version, pass.params());
        }
    }

    private void beginLoad(NumberSet tableIds) {
        tables.toLoad = NumberSet.NONE;
        pass = pass.towards(pass.target(), Pass.Start.MIXED);
        load(new ScanCursor(tableIds, null));
    }

    private void load(ScanCursor cursor) {
        if (cursor.tableIds().isEmpty()) {
            beginReplay();
        } else {
            phase = new Phase.Loading(cursor);
        }
    }

    private void beginReplay() {
        phase = new Phase.Replaying(pass.afterBase(), Phase.Collapse.PAGE);
    }

    /** A client that is slower than the writers would never catch the head, so it gets only a few targets. */
    private boolean takeNewerTarget(long now, boolean writesPaused) {
        if (pass.target() >= now || (targetsLeft == 0 && !writesPaused)) {
            renewTargets();
            return false;
        }
        targetsLeft = Math.max(0, targetsLeft - 1);
        return true;
    }
}
