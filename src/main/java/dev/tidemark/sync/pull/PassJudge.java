package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.token.Pass;

/**
 * Judges rows for one {@link Pass}. The client is sent how its views at the base and the target differ, so a row that
 * comes and goes in between costs it nothing. Arguments named {@code visible} are the versions at which a rule admits a
 * row.
 *
 * @param now the version at which present access is judged; the target itself if that is as new as the request
 */
record PassJudge(long base, long target, Pass.Start holds, long now) {
    Position start() {
        return Position.endOf(base);
    }

    Position end() {
        return Position.endOf(target);
    }

    /** Whether the client may hold a state of a row that stood from one version to another, both included. */
    boolean mayHold(NumberSet visible, long first, long last) {
        return visible.containsAny(first, Math.min(last, holds == Pass.Start.MIXED ? target : base));
    }

    boolean everShows(NumberSet visible) {
        return visible.containsAny(base, target);
    }

    boolean alwaysShows(NumberSet visible) {
        return visible.containsAll(base, target);
    }

    /** Whether memberships call for an item for a row that the pass has no entry of. */
    boolean regrants(NumberSet visible) {
        return visible.variesWithin(base, target) && (visible.contains(target) || mayHold(visible, base, target));
    }
}
