package dev.tidemark.capture.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.CaptureCase;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.testing.ChangeReader;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import dev.tidemark.testing.TestTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.lang.ref.WeakReference;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test builds a backlog of one full slice and a last row, and holds the sealer up at that row. */
@QuarkusTest
class SlicesTest extends CaptureCase {
    private static final int LAST = Slicer.ROWS + 1;
    private static final String ROUND_LOCK = "lock table tidemark.round_lock in exclusive mode";

    @Inject
    SliceWaiters waiters;

    @Inject
    Sealer sealer;

    private ChangeReader reader;
    private TestTransaction pause;
    private TestTransaction obstacle;

    @BeforeEach
    void track() {
        run("create table @other (id int primary key, v text)");
        api.track(table("other"));
        reader = api.track(t).readerFromNow();
        pause = db.begin();
        obstacle = db.begin();
    }

    @AfterEach
    void release() {
        pause.close();
        obstacle.close();
    }

    // G3, G6
    @ParameterizedTest
    @ValueSource(
            strings = {
                "set local tidemark.actor = 'ann'; set local tidemark.context = '[1]'; insert into @t values (-1, 'aaa');"
                        + " update @t set v = 'aba'; update @t set id = -2; delete from @t; truncate @t",
                "insert into @t values (-1, repeat('x', 13000000))",
                "insert into @t values (-1, 'rewrite'), (-2, 'b')"
            })
    void servesASliceAsTheLogHasItWhileTheRestWaits(String first) {
        run("""
                create function @rewrite() returns trigger language plpgsql as $$
                begin update @t set v = 'inner' where id = -2; return null; end $$;
                create trigger a after insert on @t for each row when (new.v = 'rewrite') execute function @rewrite()""");
        reader.poll();
        pauseSealing();
        run("begin; " + first + "; commit");
        fillASlice();
        var early = ask("table", t, "since", reader.token(), "limit", 50_000);
        var token = api.getAsync("/v1/token", "table", t);
        sealUpToTheLastRow();

        JsonNode page = early.join().ok();
        assertThat(page.get("hasMore").asBoolean()).isTrue();
        assertThat(token).isNotDone();
        obstacle.rollback();
        long version = token.join().ok().get("version").asLong();
        var logged = reader.poll();
        assertThat(page.get("items"))
                .isNotEmpty()
                .containsExactlyElementsOf(logged.subList(0, page.get("items").size()));
        assertThat(logged.get(logged.size() - 1).at("/key/id").asInt()).isEqualTo(LAST);
        assertThat(logged.get(logged.size() - 1).get("version").asLong()).isLessThanOrEqualTo(version);
    }

    @Test // G1
    void aStreamGoesOnAfterASlice() {
        pauseSealing();
        fillASlice();
        int waiting = waiters.present().size();
        var stream = CompletableFuture.supplyAsync(
                () -> api.open(BodyHandlers.ofLines(), "/v1/changes/stream", "table", t, "since", reader.token()));
        await().until(() -> waiters.present().size() > waiting);
        sealUpToTheLastRow();

        try (var lines = stream.join().body()) {
            obstacle.rollback();
            assertThat(lines.filter(line -> line.startsWith("data:"))
                            .flatMap(line -> TestJson.parse(line.substring("data:".length()))
                                    .required("items")
                                    .valueStream())
                            .map(entry -> entry.at("/key/id").asInt())
                            .limit(LAST)
                            .toList())
                    .isEqualTo(upTo(LAST));
        }
    }

    @Test // G4, G7
    void answersNothingElseBeforeTheBacklogIsSealed() {
        var auditor = api.withNewKey(Map.of("role", "auditor", "tables", List.of(t.toString())));
        String quietSince = api.readerFromNow("table", table("other")).token();
        pauseSealing();
        fillASlice();
        var restricted = auditor.getAsync("/v1/changes", "table", t, "since", reader.token());
        var quiet = ask("table", table("other"), "since", quietSince);
        var unknown = ask("table", table("missing"), "since", quietSince);
        var early = ask("table", t, "since", reader.token());
        sealUpToTheLastRow();

        assertThat(early.join().items()).hasSize(1000);
        assertThat(List.of(restricted, quiet, unknown)).noneMatch(CompletableFuture::isDone);
        obstacle.rollback();
        assertThat(restricted.join().items()).hasSize(1000);
        assertThat(quiet.join().ok().get("hasMore").asBoolean()).isFalse();
        unknown.join().assertProblem(404, "table_not_tracked");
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

    @Test
    void letsGoOfAServedSliceWhileTheRoundGoesOn() {
        var own = new SliceWaiters();
        var head = new CompletableFuture<Head>();
        var served = new WeakReference<>(own.before(head));

        own.serve(own.present(), new Slice(Mark.ORIGIN, sealer.awaitFresh(), List.of()));

        await().until(() -> {
            System.gc();
            return served.get() == null;
        });
        assertThat(head).isNotDone();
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
        int waiting = waiters.present().size();
        var answer = api.getAsync("/v1/changes", params);
        await().until(() -> waiters.present().size() > waiting);
        return answer;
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
