package dev.tidemark.sync.token;

import dev.tidemark.log.Position;

/**
 * A client's way from one commit, the base, to a later one, the target.
 *
 * @param target only a load moves it, before the replay begins
 */
public record Pass(long base, long target, Start start) {
    /** What the client holds when the replay begins. */
    public enum Start {
        /** Its rows as they were at the base. */
        EXACT,
        /** Rows from any moment between the base and the target, as after a load. */
        MIXED
    }

    static Pass at(long version) {
        return new Pass(version, version, Start.EXACT);
    }

    public Position afterBase() {
        return Position.endOf(base);
    }

    public Position afterTarget() {
        return Position.endOf(target);
    }
}
