package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.token.Phase;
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
 * Works out the items for a stretch of the log. Collapsing only the stretch's own entries would show a row as a page
 * happened to leave it, even in the middle of a transaction. So each row's entries before and after the stretch are
 * looked up, and the row gets the same item wherever pages end.
 */
final class DueItems {

    /**
     * What a row's last entry in the pass leaves of it.
     *
     * @param noticed whether that entry calls for an item itself
     * @param row kept only if it does not, for an earlier entry to send
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Outcome(Position at, Sight sight, boolean noticed, byte @Nullable [] row) {}

    private final PassJudge pass;
    private final LogStretch stretch;
    private final long maxFetchedBytes;
    private final Map<UUID, DueItem> byRow = new LinkedHashMap<>();
    private long fetchedBytes;

    DueItems(PassJudge pass, LogStretch stretch, long pageBytes) {
        maxFetchedBytes = 2 * pageBytes;
        this.pass = pass;
        this.stretch = stretch;
    }

    /**
     * For entries within the pass. Each item is tied to one entry, so that only one page has it: an upsert to the row's
     * last entry, and a delete to the entry that ended the state which the client holds.
     */
    List<DueItem> within(Phase.Collapse collapse) {
        boolean wholePass = collapse == Phase.Collapse.PASS;
        var outcomes = outcomes(wholePass);
        Predicate<JudgedEntry> isWanted =
                judged -> pass.wants(outcome(outcomes, judged).sight());
        var written = earlierWrites(judged -> wholePass && !isWanted.test(judged) && pass.everShows(judged.before()));
        for (var judged : stretch.all()) {
            var outcome = outcome(outcomes, judged);
            boolean isLast = outcome.at().equals(judged.entry().at());
            long since = written.getOrDefault(judged.rowId(), pass.start()).version();
            if (isWanted.test(judged)) {
                if (isLast && outcome.noticed()) {
                    add(judged, outcome.sight(), judged.newRow(pass));
                } else if (!outcome.noticed() && judged.isNoticedIn(pass)) {
                    // The last entry changes only hidden columns and will send nothing, so this one sends its row.
                    add(judged, outcome.sight(), outcome.row());
                }
            } else if (wholePass ? mayBeHeld(judged, since, isLast) : isLast) {
                add(judged, Sight.NEVER, null);
            }
            written.put(judged.rowId(), judged.entry().at());
        }
        return new ArrayList<>(byRow.values());
    }

    /** For entries past the pass. They hold the old rows that a sweep of the live table came too late for. */
    List<DueItem> missedBySweep() {
        var written = earlierWrites(judged -> pass.regrants(judged.before()));
        for (var judged : stretch.all()) {
            if (written.put(judged.rowId(), judged.entry().at()) == null && pass.regrants(judged.before())) {
                boolean wanted = pass.wants(judged.before());
                add(judged, wanted ? judged.before() : Sight.NEVER, wanted ? judged.oldRow(pass) : null);
            }
        }
        return new ArrayList<>(byRow.values());
    }

    /** An upsert needs access now as well. Returns whether any was taken out for lack of it. */
    boolean withholdWhatIsHiddenNow(List<DueItem> items) {
        var guarded = items.stream()
                .filter(item -> item.isUpsert() && item.table.isFiltered())
                .map(item -> item.rowId)
                .toList();
        var latest = new HashMap<UUID, Sight>();
        stretch.lastEntries(guarded, pass.end(), Position.endOf(pass.now()), entry -> {
            latest.put(entry.rowId(), lastSight(entry));
            return true;
        });
        return items.removeIf(
                item -> item.isUpsert() && !pass.stillAllows(item.sight, latest.getOrDefault(item.rowId, item.sight)));
    }

    /** A deleted row counts as what it last was. Otherwise short-lived rows would keep a slow client from its target. */
    private Sight lastSight(Entry entry) {
        var visibility = stretch.visibility(entry);
        if (!visibility.canJudge(entry)) {
            return Sight.NEVER;
        }
        return entry.op() == Op.DELETE ? visibility.before(entry) : visibility.after(entry);
    }

    /** @param since the version that wrote the old row, or the pass's base */
    private boolean mayBeHeld(JudgedEntry judged, long since, boolean isLast) {
        long version = judged.entry().version();
        return pass.mayHold(judged.before(), since, version - 1)
                || (isLast && pass.mayHold(judged.after(), version, pass.target()));
    }

    private Map<UUID, Outcome> outcomes(boolean wholePass) {
        var outcomes = new HashMap<UUID, Outcome>();
        stretch.lastByRow().forEach((rowId, last) -> outcomes.put(rowId, outcomeOf(last)));
        stretch.lastEntries(
                wholePass ? List.copyOf(outcomes.keySet()) : List.of(), stretch.reached(), pass.end(), entry -> {
                    outcomes.put(entry.rowId(), outcomeOf(stretch.judge(entry)));
                    return true;
                });
        return outcomes;
    }

    /** Past the bound, rows are left to be read from their table, which shortens the page if it must. */
    private Outcome outcomeOf(JudgedEntry last) {
        boolean noticed = last.isNoticedIn(pass);
        byte[] row = noticed || fetchedBytes > maxFetchedBytes ? null : last.newRow(pass);
        fetchedBytes += row == null ? 0 : row.length;
        return new Outcome(last.entry().at(), last.after(), noticed, row);
    }

    private Map<UUID, Position> earlierWrites(Predicate<JudgedEntry> isAsked) {
        var rowIds =
                stretch.all().stream().filter(isAsked).map(JudgedEntry::rowId).distinct();
        return new HashMap<>(stretch.earlierWrites(rowIds.toList(), pass.start()));
    }

    private void add(JudgedEntry judged, Sight sight, byte @Nullable [] row) {
        byRow.putIfAbsent(judged.rowId(), new DueItem(judged, sight, row));
    }

    private static Outcome outcome(Map<UUID, Outcome> outcomes, JudgedEntry judged) {
        return Objects.requireNonNull(outcomes.get(judged.rowId()));
    }
}
