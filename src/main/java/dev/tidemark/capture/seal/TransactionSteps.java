package dev.tidemark.capture.seal;

import dev.tidemark.db.Sql;
import dev.tidemark.log.store.CopyStream;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.ArrayList;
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
final class TransactionSteps {
    private static final int STEPS_IN_MEMORY = 50_000;
    private static final int MOVES_PER_UPDATE = 5_000;

    /**
     * If any row without a key is out of order, gives each life of such a row an id, so that it is treated like a key.
     * The planner takes this table for empty, and a nested loop over it would be quadratic.
     */
    private static final String KEY_KEYLESS_ROWS = """
            set local enable_nestloop = off;
            with recursive keyless as (select * from tidemark.step where era < 0),
            link as (
              select earlier.ordinal as earlier, later.ordinal as later
                from keyless earlier join keyless later using (row_id, era)
               where later.old_tid = nullif(earlier.new_tid, -1)),
            life (first, ordinal) as (
              select earlier, earlier from link head where not exists (select from link where later = head.earlier)
              union all
              select first, later from life join link on earlier = ordinal)
            update tidemark.step set era = 0, row_id = lpad(to_hex(first), 32, '0')::uuid
              from life
             where step.ordinal = life.ordinal and exists (select from link where later < earlier);
            set local enable_nestloop = on""";

    private final LogWriter log;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Integer, Integer> eraByTable = new HashMap<>();
    private final List<LogWriter.Move> moves = new ArrayList<>();
    private boolean mayRevisitKeys;
    private long spilled;

    TransactionSteps(LogWriter log) {
        this.log = log;
    }

    /** A transaction that only inserts or only deletes meets each key once, and needs no steps. */
    void begin(boolean mayRevisit) {
        mayRevisitKeys = mayRevisit;
        eraByTable.clear();
    }

    void beginEra(int tableId) {
        eraByTable.merge(tableId, 1, Integer::sum);
    }

    void add(int tableId, long relation, @Nullable UUID rowId, int position, long oldTid, long newTid)
            throws SQLException {
        if (mayRevisitKeys) {
            int era = eraByTable.getOrDefault(tableId, 0);
            steps.add(
                    rowId == null
                            ? new Step(new UUID(tableId, relation), -1 - era, position, oldTid, newTid)
                            : new Step(rowId, era, position, oldTid, newTid));
            if (steps.size() == STEPS_IN_MEMORY) {
                spill();
            }
        }
    }

    void end() throws SQLException {
        if (spilled > 0 || keylessRowIsDisordered()) {
            spill();
            reorderSpilled();
        } else if (steps.size() > 1) {
            steps.removeIf(step -> step.era() < 0);
            // The sort is stable, so each key's steps stay as they fired.
            steps.sort(Comparator.comparing(Step::rowId).thenComparingInt(Step::era));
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

    void flush() throws SQLException {
        if (!moves.isEmpty()) {
            log.reorder(moves);
            moves.clear();
        }
    }

    private void reorder(List<Step> fired) throws SQLException {
        if (Step.isChain(fired)) {
            return;
        }
        int[] slots = entryPositions(fired);
        int[] ordered = entryPositions(Step.inTrueOrder(fired));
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
        for (Step step : steps) {
            if (step.era() < 0
                    && step.newTid() != Step.NO_ROW
                    && replaced.contains(List.of(step.rowId(), step.newTid()))) {
                return true;
            } else if (step.era() < 0) {
                replaced.add(List.of(step.rowId(), step.oldTid()));
            }
        }
        return false;
    }

    private static int[] entryPositions(List<Step> steps) {
        return steps.stream()
                .mapToInt(Step::position)
                .filter(position -> position != Step.NO_ENTRY)
                .toArray();
    }

    private void spill() throws SQLException {
        try (var copy = new CopyStream(log.connection(), "tidemark.step")) {
            for (Step step : steps) {
                copy.beginRow(6)
                        .uuid(step.rowId())
                        .int4(step.era())
                        .int8(spilled++)
                        .int4(step.position());
                copy.int8(step.oldTid()).int8(step.newTid()).endRow();
            }
            copy.finish();
        }
        steps.clear();
    }

    private void reorderSpilled() throws SQLException {
        Sql.execute(log.connection(), KEY_KEYLESS_ROWS);
        try (var statement = Sql.prepare(log.connection(), """
                select row_id, era, position, old_tid, new_tid
                  from (select *, bool_or(broken) over (partition by row_id, era) as disordered
                          from (select *, old_tid <> lag(new_tid) over fired
                                          or nullif(new_tid, -1) = first_value(old_tid) over fired as broken
                                  from tidemark.step where era >= 0
                                window fired as (partition by row_id, era order by ordinal)) linked) marked
                 where disordered
                 order by row_id, era, ordinal""")) {
            statement.setFetchSize(MOVES_PER_UPDATE);
            try (var rows = statement.executeQuery()) {
                while (rows.next()) {
                    var step = new Step(
                            rows.getObject(1, UUID.class),
                            rows.getInt(2),
                            rows.getInt(3),
                            rows.getLong(4),
                            rows.getLong(5));
                    if (!steps.isEmpty() && !step.sameKeyAs(steps.get(0))) {
                        reorder(steps);
                        steps.clear();
                    }
                    steps.add(step);
                }
            }
        }
        reorder(steps);
        Sql.update(log.connection(), "delete from tidemark.step");
        spilled = 0;
    }
}
