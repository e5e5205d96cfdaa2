package dev.tidemark.capture.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.capture.CaptureCase;
import dev.tidemark.testing.ChangeReader;
import dev.tidemark.testing.TestResponse;
import dev.tidemark.testing.TestTransaction;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test builds a backlog of one full slice and a last row, and holds the sealer up at that row. */
@QuarkusTest
class SlicesTest extends CaptureCase {
    private static final int LAST = Slicer.ROWS + 1;
    private static final String ROUND_LOCK = "lock table tidemark.round_lock in exclusive mode";

    private ChangeReader reader;
    private TestTransaction pause;
    private TestTransaction obstacle;

    @BeforeEach
    void track() {
        reader = api.track(t).readerFromNow();
        pause = db.begin();
        obstacle = db.begin();
    }

    @AfterEach
    void release() {
        pause.close();
        obstacle.close();
    }

    @Test // G3, G4
    void answersNothingBeforeTheBacklogIsSealed() {
        pauseSealing();
        fillASlice();
        long sealed = logged();
        var waiting = ask("table", t, "since", reader.token(), "limit", 50_000);

        sealUpToTheLastRow();

        assertThat(logged()).isEqualTo(sealed + Slicer.ROWS);
        assertThat(waiting).isNotDone();
        obstacle.rollback();
        assertThat(waiting.join().items())
                .extracting(entry -> entry.at("/key/id").asInt())
                .isEqualTo(upTo(LAST));
    }

    @Test // G4
    void commitsNoSchemaChangeBeforeTheCatalogsAreCompared() {
        pauseSealing();
        run("alter table @t add n int");
        fillASlice();
        long sealed = logged();
        sealUpToTheLastRow();

        assertThat(logged()).isEqualTo(sealed);
        obstacle.rollback();
        assertThat(reader.pollKeys()).isEqualTo(upTo(LAST));
    }

    @Test // G1
    void keepsASliceWhenTheNextOneFails() {
        pauseSealing();
        fillASlice();
        long sealed = logged();
        sealUpToTheLastRow();

        db.execute(
                "select pg_terminate_backend(pid) from pg_stat_activity where ? = any (pg_blocking_pids(pid))",
                obstaclePid());
        assertThat(logged()).isEqualTo(sealed + Slicer.ROWS);
        obstacle.rollback();
        await().until(() -> api.get("/v1/token").status() == 200);
        assertThat(reader.pollKeys()).isEqualTo(upTo(LAST));
    }

    @Test // G2, G3
    void sealsWhatCommitsBetweenSlicesAfterTheBacklog() {
        try (var slow = db.begin();
                var between = db.begin()) {
            slow.insert(t, LAST + 1);
            pauseSealing();
            fillASlice();
            var beforeRound = Instant.now();
            // A round that is already waiting has its start time. This one times out, and the next starts later.
            await().until(() -> db.number(
                            "select count(*) from pg_stat_activity where wait_event = 'relation' and xact_start > ?",
                            beforeRound)
                    > 0);
            queueBehindTheFirstSlice(between, ROUND_LOCK);
            slow.commit();
            between.rollback();

            var entries = reader.poll();
            assertThat(entries).extracting(entry -> entry.at("/key/id").asInt()).isEqualTo(upTo(LAST + 1));
            assertThat(entries)
                    .extracting(entry -> Instant.parse(entry.get("committedAt").asText()))
                    .isSorted()
                    .last()
                    .matches(beforeRound::isBefore);
        }
    }

    @Test // G1
    void givesWayIfAnotherReplicaHasSealedBetweenSlices() {
        try (var other = db.begin()) {
            pauseSealing();
            fillASlice();
            var waiting = ask("table", t, "since", reader.token(), "limit", 50_000);
            queueBehindTheFirstSlice(other, ROUND_LOCK);
            // It logs a reset in place of the last row.
            other.execute("""
                    with sealed as (delete from tidemark.intake),
                    commit as (
                      insert into tidemark.commit
                      select max(version) + 1, max(committed_at) + '1 us', clock_timestamp(), 1, false from tidemark.commit
                      returning version, committed_at)
                    insert into tidemark.log (version, committed_at, position, table_id, shape_id, op, detail)
                    select version, committed_at, 0, table_id, shape_id, 'R', '{"reason":"row_unreadable"}'
                      from commit, tidemark.table_state where relation = ?::regclass""", t.sql());
            other.commit();
            assertThat(waiting.join().items()).hasSize(LAST);
        }
        assertThat(reader.pollOps()).hasSize(LAST).endsWith("insert", "reset");
    }

    @Test // G1
    void givesWayIfAnotherReplicaHasSealedRowsThatLogNothing() {
        try (var other = db.begin()) {
            pauseSealing();
            fillASlice();
            var waiting = ask("table", t, "since", reader.token(), "limit", 50_000);
            queueBehindTheFirstSlice(other, ROUND_LOCK);
            other.execute("delete from tidemark.intake");
            other.commit();

            assertThat(waiting.join().items()).hasSize(Slicer.ROWS);
            assertThat(waiting.join().ok().get("hasMore").asBoolean()).isFalse();
        }
    }

    @Test // G5: the application's writes queue behind this lock, which VACUUM FULL takes.
    void givesWayToALockOnTheIntake() {
        try (var vacuum = db.begin()) {
            pauseSealing();
            fillASlice();
            queueBehindTheFirstSlice(vacuum, "lock table tidemark.intake");
        }
        assertThat(reader.pollKeys()).isEqualTo(upTo(LAST));
    }

    @Test // G3
    void sealsAlthoughAnotherReplicaHasStalledBetweenSlices() {
        obstacle.execute("select pg_advisory_xact_lock(hashtextextended('tidemark.slicer', 0))");
        pauseSealing();
        fillASlice();
        pause.rollback();

        assertThat(reader.pollKeys()).isEqualTo(upTo(LAST));
    }

    private void pauseSealing() {
        pause.execute(ROUND_LOCK);
    }

    private void fillASlice() {
        run("insert into @t select generate_series(1, " + Slicer.ROWS + ")");
        db.insert(t, LAST);
    }

    private CompletableFuture<TestResponse> ask(Object... params) {
        return api.getAsync("/v1/changes", params);
    }

    private void sealUpToTheLastRow() {
        sealUpTo("desc");
    }

    /** Has {@code next} ask for a lock during the first slice, and waits until it has it. */
    private void queueBehindTheFirstSlice(TestTransaction next, String lock) {
        sealUpTo("asc");
        int pid = (int) next.number("select pg_backend_pid()");
        var locked = CompletableFuture.runAsync(() -> next.execute("set local lock_timeout = '30s'; " + lock));
        await().until(() -> db.number("select cardinality(pg_blocking_pids(?))", pid) > 0);
        obstacle.rollback();
        locked.join();
    }

    private void sealUpTo(String direction) {
        obstacle.execute("select from tidemark.intake order by xid " + direction + " limit 1 for update");
        pause.rollback();
        await().until(() ->
                db.number("select count(*) from pg_stat_activity where ? = any (pg_blocking_pids(pid))", obstaclePid())
                        == 1);
    }

    private int obstaclePid() {
        return (int) obstacle.number("select pg_backend_pid()");
    }

    private long logged() {
        return db.number(
                "select count(*) from tidemark.log where table_id = tidemark.attached_id(?::regclass)", t.sql());
    }

    private static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }
}
