package dev.tidemark.capture.order;

import static dev.tidemark.capture.intake.IntakeRow.NO_ROW;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;

/**
 * One change to one key within a transaction, as a move from one stored row version to another.
 *
 * @param rowId for a table without a key, the same for all rows of one relation
 * @param era ctids can be compared only within one, since a truncate or rewrite hands them out again; negative for a
 *     table without a key
 * @param position of its entry, in the order in which the triggers fired
 */
public record CtidStep(UUID rowId, int era, int position, long oldTid, long newTid) {
    public static final int NO_ENTRY = -1;

    /** False for the rows of a foreign partition, which all have the same ctid, with the offset 0. */
    static boolean areStored(long oldTid, long newTid) {
        return (short) oldTid != 0 && (short) newTid != 0;
    }

    boolean sameKeyAs(CtidStep other) {
        return rowId.equals(other.rowId) && era == other.era;
    }

    /**
     * Puts one key's steps in the order in which they happened. Each life of the key, from insert to delete, is linked
     * by ctids. The life that began before the transaction comes first, and the one that outlasts it last.
     */
    static List<CtidStep> inTrueOrder(List<CtidStep> fired) {
        var byOldTid = new HashMap<Long, CtidStep>();
        var newTids = new HashSet<Long>();
        for (CtidStep step : fired) {
            byOldTid.put(step.oldTid, step);
            newTids.add(step.newTid);
        }
        byOldTid.remove(NO_ROW);
        var lives = new ArrayList<List<CtidStep>>();
        for (CtidStep first : fired) {
            if (first.oldTid == NO_ROW || !newTids.contains(first.oldTid)) {
                var life = new ArrayList<CtidStep>();
                for (CtidStep step = first; step != null; step = byOldTid.remove(step.newTid)) {
                    life.add(step);
                }
                lives.add(life);
            }
        }
        lives.sort(Comparator.comparing((List<CtidStep> life) -> life.get(0).oldTid == NO_ROW)
                .thenComparing(life -> life.get(life.size() - 1).newTid != NO_ROW));
        var ordered = lives.stream().flatMap(List::stream).toList();
        // Steps that form no chain were not all captured. A reset says so; guessing would not help.
        return ordered.size() == fired.size() && isChain(ordered) ? ordered : fired;
    }

    /** Whether each step starts where the one before it ended, and the first does not wait for a later one. */
    static boolean isChain(List<CtidStep> steps) {
        for (int i = 1; i < steps.size(); i++) {
            CtidStep step = steps.get(i);
            if (step.oldTid != steps.get(i - 1).newTid
                    || (step.newTid != NO_ROW && step.newTid == steps.get(0).oldTid)) {
                return false;
            }
        }
        return true;
    }
}
