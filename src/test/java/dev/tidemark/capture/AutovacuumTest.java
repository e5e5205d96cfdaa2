package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class AutovacuumTest extends CaptureCase {
    @AfterEach
    void dropTable() {
        letAutovacuumRest();
        run("drop table @t");
    }

    @Test
    void tracksATableThatAutovacuumIsWorkingOn() {
        // At this pace it would take minutes.
        run("alter table @t set (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)");
        run("insert into @t select id, repeat('x', 1000) from generate_series(1, 10000) id");
        db.execute("alter system set autovacuum_naptime = 1");
        db.execute("select pg_reload_conf()");
        await().until(() -> db.number(sql("select count(*) from pg_locks where relation = '@t'::regclass"
                        + " and mode = 'ShareUpdateExclusiveLock'"))
                == 1);
        // Otherwise the next worker could take the table in the moment after this one has yielded it.
        letAutovacuumRest();

        var reader = api.track(t).readerFromNow();

        db.insert(t, 0);
        assertThat(reader.pollKeys()).containsExactly(0);
    }

    private void letAutovacuumRest() {
        db.execute("alter system reset autovacuum_naptime");
        db.execute("select pg_reload_conf()");
    }
}
