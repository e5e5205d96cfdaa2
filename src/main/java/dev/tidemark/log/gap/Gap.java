package dev.tidemark.log.gap;

import dev.tidemark.log.Mark;
import dev.tidemark.log.ResetReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the log that does not tell what happened to one table.
 *
 * @param after the last place that is still whole; the origin if there is none
 * @param until from here on the log is whole again; null while the gap lasts
 * @param reason one of the constants here, or the label of a {@link ResetReason}
 * @param columns the only ones whose values it concerns, by their names then; empty for the whole table
 */
public record Gap(int tableId, Mark after, @Nullable Mark until, String reason, List<String> columns) {
    public static final String PURGED = "purged";

    /** Only for a reader of the database alone. */
    public static final String ARCHIVED = "archived";

    public static final String BEFORE_TRACKING = "before_tracking";

    /** The table was in a schema that the caller's key does not cover. */
    public static final String NOT_GRANTED = "not_granted";

    public Gap(int tableId, Mark after, @Nullable Mark until, String reason) {
        this(tableId, after, until, reason, List.of());
    }

    /** Rows changed at this one entry, in a way that the log does not list. */
    static Gap at(int tableId, Mark entry, String reason, List<String> columns) {
        return new Gap(tableId, entry.previous(), entry, reason, columns);
    }

    public boolean is(String otherReason) {
        return reason.equals(otherReason);
    }

    /** Whether there were entries, which the reader can no longer get. */
    public boolean isGone() {
        return is(PURGED) || is(ARCHIVED);
    }

    /** Whether the table's history, as the reader gets it, only begins where this gap ends. */
    public boolean precedesHistory() {
        return isGone() || is(BEFORE_TRACKING) || is(NOT_GRANTED);
    }

    /** Whether it begins or ends after the mark. A reader that has come that far knows all about any other. */
    public boolean isNewAfter(Mark mark) {
        return until != null ? until.isAfter(mark) : !mark.isAfter(after);
    }

    boolean endsAfter(Mark mark) {
        return until == null || until.isAfter(mark);
    }

    Gap endingBy(Mark limit) {
        return new Gap(tableId, after, until == null ? limit : until.min(limit), reason, columns);
    }
}
