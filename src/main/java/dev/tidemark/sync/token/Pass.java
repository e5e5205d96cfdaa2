package dev.tidemark.sync.token;

import dev.tidemark.log.Position;
import dev.tidemark.rules.condition.Params;

/**
 * A client's way from one commit, the base, to a later one, the target.
 *
 * @param target only a load moves it, before the replay begins
 * @param former the params of the rows that the client holds at the base
 * @param params those that it has at the target. Other params in a request wait for the next pass.
 */
public record Pass(long base, long target, Start start, Params former, Params params) {
    /** What the client holds when the replay begins. */
    public enum Start {
        /** Its rows as they were at the base. */
        EXACT,
        /** Rows from any moment between the base and the target, as after a load. */
        MIXED
    }

    /** Rests at one commit. */
    static Pass at(long version, Params params) {
        return new Pass(version, version, Start.EXACT, params, params);
    }

    Pass towards(long newTarget, Start newStart) {
        return new Pass(base, newTarget, newStart, former, params);
    }

    public boolean moves() {
        return !former.equals(params);
    }

    /** The last version that stands for what the client holds. A move needs one before the target. */
    public long lastHeld() {
        return moves() ? Math.min(base, target - 1) : base;
    }

    public Position afterBase() {
        return Position.endOf(base);
    }

    public Position afterTarget() {
        return Position.endOf(target);
    }
}
