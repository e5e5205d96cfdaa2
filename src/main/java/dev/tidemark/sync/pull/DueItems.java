package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.NumberSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out the items for a stretch of the log. It looks up each row's entries on both sides of the stretch, so only
 * committed states count, and a row costs the same wherever pages end.
 */
final class DueItems {

    /**
     * A row's last entry in the round.
     *
     * @param row kept only if that entry will not bring it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Outcome(Position at, NumberSet visible, boolean noticed, byte @Nullable [] row) {}

    private final SyncPass round;
    private final LogStretch touches;
    private final long maxFetchedBytes;
    private final Map<UUID, DueItem> byRow = new LinkedHashMap<>();
    private long fetchedBytes;

    DueItems(SyncPass round, LogStretch touches, long pageBytes) {
        maxFetchedBytes = 2 * pageBytes;
        this.round = round;
        this.touches = touches;
    }

    /**
     * For entries within the round. A row that the client is to have goes at its last entry, and a delete at the entry
     * that ended what the client has.
     *
     * @param netted false to send rows as this stretch leaves them, with no look-ups
     */
    List<DueItem> within(boolean netted) {
        var outcomes = outcomes(netted);
        Predicate<JudgedEntry> isWanted =
                touch -> outcome(outcomes, touch).visible().contains(round.target());
        var written = earlierWrites(touch -> netted && !isWanted.test(touch) && round.everShows(touch.before()));
        for (var touch : touches.all()) {
            var outcome = outcome(outcomes, touch);
            boolean isLast = outcome.at().equals(touch.entry().at());
            long since = written.getOrDefault(touch.rowId(), round.start()).version();
            if (isWanted.test(touch)) {
                if (isLast ? outcome.noticed() : !outcome.noticed() && touch.isNoticedIn(round)) {
                    add(touch, outcome.visible(), isLast ? touch.newRow() : outcome.row());
                }
            } else if (netted ? mayBeHeld(touch, since, isLast) : isLast) {
                add(touch, NumberSet.NONE, null);
            }
            written.put(touch.rowId(), touch.entry().at());
        }
        return new ArrayList<>(byRow.values());
    }

    /** For entries past the round. They hold the old rows that a sweep of the live table came too late for. */
    List<DueItem> missedBySweep() {
        var written = earlierWrites(touch -> round.regrants(touch.before()));
        for (var touch : touches.all()) {
            if (written.put(touch.rowId(), touch.entry().at()) == null && round.regrants(touch.before())) {
                boolean wanted = touch.before().contains(round.target());
                add(touch, wanted ? touch.before() : NumberSet.NONE, wanted ? touch.oldRow() : null);
            }
        }
        return new ArrayList<>(byRow.values());
    }

    /** An upsert needs access now as well. Returns whether any was taken out for lack of it. */
    boolean withholdWhatIsHiddenNow(List<DueItem> differences) {
        var guarded = differences.stream()
                .filter(difference -> difference.isUpsert() && difference.table.isFiltered())
                .map(difference -> difference.rowId)
                .toList();
        var latest = new HashMap<UUID, NumberSet>();
        touches.lastEntries(guarded, round.end(), Position.endOf(round.now()), entry -> {
            latest.put(entry.rowId(), lastVisible(entry));
            return true;
        });
        return differences.removeIf(difference -> difference.isUpsert()
                && !latest.getOrDefault(difference.rowId, difference.visible).contains(round.now()));
    }

    /** A deleted row counts as what it last was. Otherwise short-lived rows would keep a slow client from its target. */
    private NumberSet lastVisible(Entry entry) {
        var access = touches.access(entry);
        if (!access.canJudge(entry)) {
            return NumberSet.NONE;
        }
        return entry.op() == Op.DELETE ? access.versionsBefore(entry) : access.versionsAfter(entry);
    }

    /** @param since the version that wrote the old row, or the round's base */
    private boolean mayBeHeld(JudgedEntry touch, long since, boolean isLast) {
        long version = touch.entry().version();
        return round.mayHold(touch.before(), since, version - 1)
                || (isLast && round.mayHold(touch.after(), version, round.target()));
    }

    private Map<UUID, Outcome> outcomes(boolean netted) {
        var outcomes = new HashMap<UUID, Outcome>();
        touches.lastByRow().forEach((rowId, last) -> outcomes.put(rowId, outcomeOf(last)));
        touches.lastEntries(
                netted ? List.copyOf(outcomes.keySet()) : List.of(), touches.reached(), round.end(), entry -> {
                    outcomes.put(entry.rowId(), outcomeOf(touches.judge(entry)));
                    return true;
                });
        return outcomes;
    }

    /** Past the bound, rows are left to be read from their table, which shortens the page if it must. */
    private Outcome outcomeOf(JudgedEntry last) {
        boolean noticed = last.isNoticedIn(round);
        byte[] row = noticed || fetchedBytes > maxFetchedBytes ? null : last.newRow();
        fetchedBytes += row == null ? 0 : row.length;
        return new Outcome(last.entry().at(), last.after(), noticed, row);
    }

    private Map<UUID, Position> earlierWrites(Predicate<JudgedEntry> isAsked) {
        var rowIds =
                touches.all().stream().filter(isAsked).map(JudgedEntry::rowId).distinct();
        return new HashMap<>(touches.earlierWrites(rowIds.toList(), round.start()));
    }

    private void add(JudgedEntry touch, NumberSet visible, byte @Nullable [] row) {
        byRow.putIfAbsent(touch.rowId(), new DueItem(touch, visible, row));
    }

    private static Outcome outcome(Map<UUID, Outcome> outcomes, JudgedEntry touch) {
        return Objects.requireNonNull(outcomes.get(touch.rowId()));
    }
}
