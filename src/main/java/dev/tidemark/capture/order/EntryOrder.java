package dev.tidemark.capture.order;

import dev.tidemark.capture.intake.IntakeRow;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the order of a transaction's entries. A row's trigger fires at the end of its statement, so a change made
 * meanwhile by the application's own trigger or function is captured before the one that it followed. Entries are
 * written as they come, and those of such a key then swap positions.
 */
public final class EntryOrder {
    private static final int STEPS_IN_MEMORY = 50_000;
    private static final int MOVES_PER_UPDATE = 5_000;

    private final LogWriter log;
    private final SpilledSteps spilled;
    private final List<CtidStep> steps = new ArrayList<>();
    private final Map<Integer, Integer> eraByTable = new HashMap<>();
    private final Map<Integer, Map<Long, String>> fileNodesByTable = new HashMap<>();
    private final List<LogWriter.Move> moves = new ArrayList<>();
    private boolean mayRevisitKeys;

    public EntryOrder(LogWriter log) {
        this.log = log;
        spilled = new SpilledSteps(log);
    }

    /** A transaction that only inserts or only deletes meets each key once, and needs no steps. */
    public void begin(boolean mayRevisit) {
        mayRevisitKeys = mayRevisit;
        eraByTable.clear();
        fileNodesByTable.clear();
    }

    public void beginEra(int tableId) {
        eraByTable.merge(tableId, 1, Integer::sum);
        fileNodesByTable.remove(tableId);
    }

    /**
     * A rewrite gives rows new ctids, and so begins an era. It must not begin one for each partition that it rewrote:
     * a nested statement may reach a second partition before the outer statement's row is captured.
     */
    public void noteFileNode(int tableId, long relation, String fileNode) {
        if (mayRevisitKeys) {
            String earlier = fileNodesByTable
                    .computeIfAbsent(tableId, id -> new HashMap<>())
                    .put(relation, fileNode);
            if (earlier != null && !earlier.equals(fileNode)) {
                beginEra(tableId);
                noteFileNode(tableId, relation, fileNode);
            }
        }
    }

    public void add(int tableId, long relation, @Nullable UUID rowId, int position, long oldTid, long newTid)
            throws SQLException {
        if (mayRevisitKeys && (rowId != null || CtidStep.areStored(oldTid, newTid))) {
            int era = eraByTable.getOrDefault(tableId, 0);
            steps.add(
                    rowId == null
                            ? new CtidStep(new UUID(tableId, relation), -1 - era, position, oldTid, newTid)
                            : new CtidStep(rowId, era, position, oldTid, newTid));
            if (steps.size() == STEPS_IN_MEMORY) {
                spill();
            }
        }
    }

    public void end() throws SQLException {
        if (!spilled.isEmpty() || keylessRowIsDisordered()) {
            spill();
            spilled.forEachDisorderedKey(this::reorder);
            spilled.forEachKeylessRow(this::arrange);
            spilled.clear();
        } else if (steps.size() > 1) {
            steps.removeIf(step -> step.era() < 0);
            // The sort is stable, so each key's steps stay as they fired.
            steps.sort(Comparator.comparing(CtidStep::rowId).thenComparingInt(CtidStep::era));
            int first = 0;
            for (int next = 1; next <= steps.size(); next++) {
                if (next == steps.size() || !steps.get(next).sameKeyAs(steps.get(first))) {
                    reorder(steps.subList(first, next));
                    first = next;
                }
            }
        }
        steps.clear();
    }

    public void flush() throws SQLException {
        if (!moves.isEmpty()) {
            log.reorder(moves);
            moves.clear();
        }
    }

    private void reorder(List<CtidStep> fired) throws SQLException {
        if (!CtidStep.isChain(fired)) {
            arrange(entryPositions(CtidStep.inTrueOrder(fired)));
        }
    }

    /** Lets the entries at these positions swap until they stand in the given order. */
    private void arrange(int[] ordered) throws SQLException {
        int[] slots = Arrays.stream(ordered).sorted().toArray();
        for (int i = 0; i < slots.length; i++) {
            if (ordered[i] != slots[i]) {
                moves.add(new LogWriter.Move(log.version(), ordered[i], slots[i]));
            }
        }
        if (moves.size() >= MOVES_PER_UPDATE) {
            flush();
        }
    }

    private boolean keylessRowIsDisordered() {
        var replaced = new HashSet<List<Object>>();
        for (CtidStep step : steps) {
            if (step.era() < 0
                    && step.newTid() != IntakeRow.NO_ROW
                    && replaced.contains(List.of(step.rowId(), step.newTid()))) {
                return true;
            } else if (step.era() < 0) {
                replaced.add(List.of(step.rowId(), step.oldTid()));
            }
        }
        return false;
    }

    private static int[] entryPositions(List<CtidStep> steps) {
        return steps.stream()
                .mapToInt(CtidStep::position)
                .filter(position -> position != CtidStep.NO_ENTRY)
                .toArray();
    }

    private void spill() throws SQLException {
        spilled.add(steps);
        steps.clear();
    }
}
