package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.token.Pass;

/**
 * Judges rows for one {@link Pass}. The client is sent how its views at the base and the target differ, so a row that
 * comes and goes in between costs it nothing.
 *
 * @param holds also mixed for a client that may hold rows newer than its token
 * @param now the version at which present access is judged; the target itself if that is as new as the request
 */
record PassJudge(Pass pass, Pass.Start holds, long now) {
    long target() {
        return pass.target();
    }

    Position start() {
        return pass.afterBase();
    }

    Position end() {
        return pass.afterTarget();
    }

    /** Whether the client may hold a state of a row that stood from one version to another, both included. */
    boolean mayHold(Sight sight, long first, long last) {
        return sight.showsWithin(first, Math.min(last, holds == Pass.Start.MIXED ? target() : pass.lastHeld()));
    }

    boolean wants(Sight sight) {
        return sight.showsAt(target());
    }

    /**
     * Whether a row may be sent as it was at the target. It may not if it is hidden now, or has other columns.
     *
     * @param latest the sight of the row's last state
     */
    boolean stillAllows(Sight atTarget, Sight latest) {
        return latest.columnsAt(now) == atTarget.columnsAt(target());
    }

    boolean everShows(Sight sight) {
        return sight.showsWithin(pass.lastHeld(), target());
    }

    boolean alwaysShows(Sight sight) {
        return sight.showsThroughout(pass.lastHeld(), target());
    }

    /** Whether memberships or params call for an item for a row that the pass has no entry of. */
    boolean regrants(Sight sight) {
        return sight.variesWithin(pass.lastHeld(), target())
                && (wants(sight) || mayHold(sight, pass.lastHeld(), target()));
    }
}
