package dev.tidemark.sync.token;

import dev.tidemark.log.Position;

/** What a client's pass is doing. The phases are listed in the order in which they come, and most can be skipped. */
public sealed interface Phase {
    /** Sending the live rows of tables that the client lacks. */
    record Loading(ScanCursor cursor) implements Phase {}

    /**
     * Turning the log into items, up to the target.
     *
     * @param position entries up to here are done
     */
    record Replaying(Position position, Collapse collapse) implements Phase {}

    /** Sending the rows that entered or left the view with no entry of their own, read from their tables. */
    record Sweeping(ScanCursor cursor) implements Phase {}

    /**
     * Reading the log past the target. A row that was written there had left its table before the sweep came to it.
     *
     * @param position entries up to here are done
     */
    record Rechecking(Position position) implements Phase {}

    /** The last page ended the loop. */
    record CaughtUp() implements Phase {}

    /** Over what a replay collapses a row's entries into one item. It must not change in the middle of a replay. */
    enum Collapse {
        /** Over one page. Every row ends right, but may be sent in several pages. */
        PAGE,
        /** Over the whole pass, so that no state in between is seen. It costs look-ups in the log. */
        PASS
    }
}
