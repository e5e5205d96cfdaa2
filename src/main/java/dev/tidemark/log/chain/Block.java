package dev.tidemark.log.chain;

import dev.tidemark.log.Position;
import java.util.List;
import java.util.Objects;

/** The body of a link that covers the entries after one place and up to another. */
record Block(Position after, Position until, List<Summary> segments) {
    /** Bounds the work of checking or erasing one entry, and the time for which the chain stays locked. */
    static final int MAX_ENTRIES = 4096;

    /** Before anything, a forged negative version included. */
    static final Position START = new Position(Long.MIN_VALUE, Integer.MIN_VALUE);

    /** One table's entries in a block: how many, and the hash state after the last. */
    record Summary(int table, int entries, long version, long time, String hash) {}

    Block {
        Objects.requireNonNull(after);
        Objects.requireNonNull(until);
        segments = List.copyOf(segments);
    }

    long firstVersion() {
        return after.wholeVersion() + 1;
    }
}
