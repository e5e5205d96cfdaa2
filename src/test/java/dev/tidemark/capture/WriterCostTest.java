package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.capture.intake.LayoutStore;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

/** G5: a writer pays only for its own row. Times are the benchmark's, in its row {@code harm}. */
@QuarkusTest
class WriterCostTest extends CaptureCase {
    private static final int PARTITIONS = 60;

    /** The catalog cache is left out, since it grows by doubling. */
    private static final String MEMORY =
            "select sum(total_bytes) from pg_backend_memory_contexts where name <> 'CacheMemoryContext'";

    @Test
    void holdsNoMoreMemoryForEachPartitionThanAPlainAuditTrigger() {
        createPartitioned("ours");
        createPartitioned("plain");
        run("""
                create table @audit (name text, op text, before jsonb, after jsonb);
                create function @audit() returns trigger language plpgsql as $$
                begin insert into @audit values (tg_table_name, tg_op, to_jsonb(old), to_jsonb(new)); return null; end $$;
                create trigger audit after insert or update or delete on @plain for each row execute function @audit()""");
        api.track(table("ours"));

        assertThat(memoryForPartitions("ours")).isLessThanOrEqualTo(memoryForPartitions("plain"));
    }

    @Test
    void keepsItsPlanWhenAnotherTablesLayoutIsStored() {
        api.track(t);
        String plannings = "select pg_stat_get_xact_function_calls('tidemark.layout_of'::regproc)";
        try (var writer = db.begin()) {
            writer.execute("set track_functions = 'pl'");
            writer.insert(t, 1);
            long first = writer.number(plannings);

            db.call(LayoutStore::replanWriters);
            // A lock that is new to the transaction makes it take in what others have invalidated.
            writer.execute("select from pg_am");
            writer.insert(t, 2);

            assertThat(writer.number(plannings)).isPositive().isEqualTo(first);
        }
    }

    @Test
    void queuesBehindNoRepairWhileAnotherWriteIsOpen() {
        api.track(t);
        String repairs = "select count(distinct query_start) from pg_stat_activity"
                + " where query ~ '^select tidemark.await_open' and wait_event = 'PgSleep'";
        try (var open = db.begin();
                var writer = db.begin()) {
            try (var pause = db.begin()) {
                pause.execute("lock table tidemark.round_lock in exclusive mode");
                run("alter table @t disable trigger user; alter table @t enable trigger user");
                open.insert(t, 0);
            }
            // Each of these would fail at once if a request for a stronger lock were queued.
            for (int repairing : new int[] {1, 0, 1, 0}) {
                await().until(() -> {
                    writer.execute(sql("lock table @t in row exclusive mode nowait"));
                    writer.rollback();
                    return db.number(repairs) == repairing;
                });
            }
        }
        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
    }

    private void createPartitioned(String name) {
        run("create table @" + name + " (id int, v text) partition by list (id)");
        for (int id = 1; id <= PARTITIONS; id++) {
            run("create table @%1$s_%2$d partition of @%1$s for values in (%2$d)".formatted(name, id));
        }
    }

    /** Beyond the first ten, which pay for what a connection sets up once. */
    private long memoryForPartitions(String name) {
        try (var writer = db.begin()) {
            writer.execute(sql("insert into @" + name + " select generate_series(1, 10)"));
            long before = writer.number(MEMORY);
            writer.execute(sql("insert into @" + name + " select generate_series(11, " + PARTITIONS + ")"));
            return writer.number(MEMORY) - before;
        }
    }
}
