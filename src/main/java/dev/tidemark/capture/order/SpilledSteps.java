package dev.tidemark.capture.order;

import dev.tidemark.db.Sql;
import dev.tidemark.log.store.CopyStream;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * One transaction's steps in {@code tidemark.step}, when they are too many for memory. Nothing here sorts or hashes them
 * all at once, which would need temporary files, and {@code temp_file_limit} is not ours to lift.
 */
final class SpilledSteps {
    interface Finding<T> {
        void accept(T found) throws SQLException;
    }

    /** A prime, so that ids which rise in steps of a power of two are spread too. */
    private static final int BUCKETS = 4_093;

    private static final int STEPS_PER_SORT = 100_000;
    private static final int ROWS_PER_FETCH = 5_000;

    private static final String DISORDERED_KEYS = """
            select row_id, era, position, old_tid, new_tid
              from (select *, bool_or(broken) over (partition by row_id, era) as disordered
                      from (select *, old_tid <> lag(new_tid) over fired
                                      or nullif(new_tid, -1) = first_value(old_tid) over fired as broken
                              from tidemark.step where bucket >= ? and bucket < ?
                            window fired as (partition by row_id, era order by ordinal)) linked) marked
             where disordered
             order by row_id, era, ordinal""";

    /**
     * Follows each row from its first step, one index probe at a time. Written as a join, the recursion would hash all
     * steps anew for each link, which is quadratic for a row that is updated often.
     */
    private static final String KEYLESS_LIVES = """
            select array(
                     with recursive life (position, new_tid) as (
                       select first.position, first.new_tid
                       union
                       select next.* from life, lateral (
                         select position, new_tid from tidemark.step
                          where bucket is null and old_tid >= 0
                            and (row_id, era, old_tid) = (first.row_id, first.era, life.new_tid) limit 1) next)
                     select position from life where position >= 0)
              from tidemark.step first
             where bucket is null
               and (select true from tidemark.step
                     where bucket is null and old_tid >= 0
                       and (row_id, era, old_tid) = (first.row_id, first.era, first.new_tid) limit 1)
               and (select true from tidemark.step
                     where bucket is null and new_tid >= 0
                       and (row_id, era, new_tid) = (first.row_id, first.era, first.old_tid) limit 1) is null""";

    private final LogWriter log;
    private long count;

    SpilledSteps(LogWriter log) {
        this.log = log;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Writes each bucket's steps side by side, so that reading a few buckets touches few pages. */
    void add(List<CtidStep> fired) throws SQLException {
        var byBucket = IntStream.range(0, fired.size())
                .boxed()
                .sorted(Comparator.comparingInt(index -> bucketOf(fired.get(index))))
                .toList();
        try (var copy = new CopyStream(log.connection(), "tidemark.step")) {
            for (int index : byBucket) {
                CtidStep step = fired.get(index);
                copy.beginRow(7).uuid(step.rowId()).int4(step.era()).int8(count + index);
                copy.int4(step.position()).int8(step.oldTid()).int8(step.newTid());
                (step.era() < 0 ? copy.nothing() : copy.int4(bucketOf(step))).endRow();
            }
            copy.finish();
        }
        count += fired.size();
    }

    /** Gives the steps of each key that did not fire in order, as they fired. */
    void forEachDisorderedKey(Finding<List<CtidStep>> finding) throws SQLException {
        int buckets = (int) Math.max(1, (long) BUCKETS * STEPS_PER_SORT / Math.max(count, STEPS_PER_SORT));
        var steps = new ArrayList<CtidStep>();
        for (int bucket = 0; bucket < BUCKETS; bucket += buckets) {
            try (var statement = Sql.prepare(log.connection(), DISORDERED_KEYS, bucket, bucket + buckets)) {
                statement.setFetchSize(ROWS_PER_FETCH);
                for (var rows = statement.executeQuery(); rows.next(); ) {
                    var step = new CtidStep(
                            rows.getObject(1, UUID.class),
                            rows.getInt(2),
                            rows.getInt(3),
                            rows.getLong(4),
                            rows.getLong(5));
                    if (!steps.isEmpty() && !step.sameKeyAs(steps.get(0))) {
                        finding.accept(steps);
                        steps.clear();
                    }
                    steps.add(step);
                }
            }
        }
        finding.accept(steps);
    }

    /** For each row without a key that was changed more than once, gives its entries' positions in their true order. */
    void forEachKeylessRow(Finding<int[]> finding) throws SQLException {
        try (var statement = Sql.prepare(log.connection(), KEYLESS_LIVES)) {
            statement.setFetchSize(ROWS_PER_FETCH);
            for (var rows = statement.executeQuery(); rows.next(); ) {
                finding.accept(Arrays.stream((Integer[]) rows.getArray(1).getArray())
                        .mapToInt(Integer::intValue)
                        .toArray());
            }
        }
    }

    void clear() throws SQLException {
        Sql.update(log.connection(), "delete from tidemark.step");
        count = 0;
    }

    private static int bucketOf(CtidStep step) {
        return step.era() < 0 ? -1 : Math.floorMod(step.rowId().hashCode(), BUCKETS);
    }
}
