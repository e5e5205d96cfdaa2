package dev.tidemark.audit.chain;

import dev.tidemark.log.Position;

/** Rounds places in the log to whole transactions. */
public final class Versions {
    private Versions() {}

    /** The newest version that lies wholly at or before this place. */
    public static long wholeAt(Position place) {
        return place.version() <= 0 ? 0 : place.endsVersion() ? place.version() : place.version() - 1;
    }
}
