package dev.tidemark.log.gap;

import dev.tidemark.catalog.TableStatus;
import dev.tidemark.log.Mark;
import dev.tidemark.log.ResetReason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out one table's gaps from its horizon, the resets that are kept, and its present status. */
final class TableGaps {
    /**
     * @param since the last place at which the table was known to be as before; earlier than the entry if the cause
     *     was only found by comparing the catalogs
     * @param created an event trigger saw the table being created, so it had no rows before
     */
    record Reset(ResetReason reason, Mark entry, Mark since, boolean created, List<String> columns) {}

    private final int tableId;
    private final List<Gap> gaps = new ArrayList<>();

    /** The reset that stopped capture, until one says that it goes on. */
    private @Nullable Reset stop;

    /** Where a gap begins whose own first reset is missing: it was purged, or format 1 logged another in its place. */
    private Mark lastKnown;

    private TableGaps(int tableId, Mark horizon) {
        this.tableId = tableId;
        lastKnown = horizon;
    }

    /** @param resets those after the horizon, oldest first */
    static List<Gap> of(int tableId, Mark horizon, List<Reset> resets, TableStatus status) {
        var table = new TableGaps(tableId, horizon);
        if (horizon.version() > 0) {
            table.gaps.add(new Gap(tableId, Mark.ORIGIN, horizon, Gap.PURGED));
        }
        resets.forEach(table::take);
        table.finish(status);
        return table.gaps;
    }

    private void take(Reset reset) {
        switch (reset.reason()) {
            case TRACKING_STARTED -> {
                if (!reset.created()) {
                    gaps.add(new Gap(tableId, Mark.ORIGIN, reset.entry(), Gap.BEFORE_TRACKING));
                }
            }
            case TRACKING_STOPPED, TABLE_DROPPED, CAPTURE_INTERRUPTED -> {
                // Capture cannot be interrupted twice without being restored, though format 1 did not always log that.
                if (isStoppedBy(ResetReason.TABLE_DROPPED) || reset.reason() == ResetReason.CAPTURE_INTERRUPTED) {
                    endAtOnce();
                } else {
                    end(reset.entry().previous());
                }
                stop = reset;
            }
            case TRACKING_RESUMED -> end(reset.entry(), ResetReason.TRACKING_STOPPED);
            case CAPTURE_RESTORED -> end(reset.entry(), ResetReason.CAPTURE_INTERRUPTED);
            case TABLE_REPLACED -> {
                // Between a drop and a creation that were both seen, there was no table to change.
                if (reset.created() && isStoppedBy(ResetReason.TABLE_DROPPED)) {
                    endAtOnce();
                }
                if (stop == null) {
                    gaps.add(new Gap(
                            tableId,
                            reset.since(),
                            reset.entry(),
                            reset.reason().label()));
                }
                end(reset.entry());
            }
            default -> gaps.add(Gap.at(tableId, reset.entry(), reset.reason().label(), reset.columns()));
        }
        lastKnown = reset.entry().previous();
    }

    private void finish(TableStatus status) {
        switch (status) {
            case CAPTURING, DROPPED -> endAtOnce();
            case UNTRACKED -> end(null, ResetReason.TRACKING_STOPPED);
            case INTERRUPTED, SUSPENDED -> end(null, ResetReason.CAPTURE_INTERRUPTED);
        }
    }

    private boolean isStoppedBy(ResetReason reason) {
        return stop != null && stop.reason() == reason;
    }

    /** Capture is known to have stood still until then, whether or not the reset that stopped it is there. */
    private void end(@Nullable Mark until, ResetReason cause) {
        if (stop == null) {
            gaps.add(new Gap(tableId, lastKnown, until, cause.label()));
        }
        end(until);
    }

    private void endAtOnce() {
        if (stop != null) {
            end(stop.entry());
        }
    }

    private void end(@Nullable Mark until) {
        if (stop != null) {
            gaps.add(new Gap(tableId, stop.since(), until, stop.reason().label()));
            stop = null;
        }
    }
}
