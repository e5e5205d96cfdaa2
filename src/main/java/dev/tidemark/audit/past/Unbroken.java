package dev.tidemark.audit.past;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.gap.Gap;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far a table's history is whole around a moment. One row needs it on one side only.
 *
 * @param previousAfter a row's previous entry tells its state if it lies after this
 * @param nextUntil so does its next entry, if it lies at or before this
 * @param toPresent so does the live row, if there is no next entry
 */
record Unbroken(Position previousAfter, Position nextUntil, boolean toPresent) {
    /** Found in the catalogs, these say nothing of when they happened, and entries before them may be affected. */
    private static final Set<String> UNDATED = Set.of(
            ResetReason.VALUES_REWRITTEN.label(),
            ResetReason.PARTITIONS_CHANGED.label(),
            ResetReason.KEY_CHANGED.label());

    /** For a moment that is known to be {@linkplain Moment#requireUndoable undoable}. */
    static Unbroken toPresent(Moment moment) {
        return new Unbroken(moment.floor, moment.head, true);
    }

    /**
     * @param gaps the table's that end after the moment
     * @param asked the time that the caller gave. It stands for the last commit before it, but may lie in a gap that
     *     begins at that commit.
     */
    static Unbroken around(Moment moment, Mark mark, @Nullable Instant asked, List<Gap> gaps) {
        boolean laterThanCommit = asked != null && asked.isAfter(mark.committedAt());
        Position until = untilBreak(moment);
        boolean inGap = !moment.capturing;
        for (Gap gap : gaps) {
            Position start = gap.after().position();
            inGap |= start.isBefore(moment.at) || (laterThanCommit && start.equals(moment.at));
            until = until.isAfter(start) ? start : until;
        }
        if (!inGap) {
            return new Unbroken(moment.floor, until.max(moment.at), false);
        }
        // Even inside a gap, an entry tells what its own transaction left.
        Position ownTransaction = laterThanCommit ? moment.at : Position.endOf(moment.at.version() - 1);
        return new Unbroken(moment.floor.max(ownTransaction), moment.at, false);
    }

    private static Position untilBreak(Moment moment) {
        Entry next = moment.nextBreak;
        if (next == null || next.op() == Op.TRUNCATE || Moment.endsTracking(next)) {
            return next == null ? moment.head : next.at();
        }
        boolean undated = next.dbUser() == null && UNDATED.contains(Objects.toString(next.reason()));
        return undated ? moment.at : Position.endOf(next.version() - 1);
    }
}
