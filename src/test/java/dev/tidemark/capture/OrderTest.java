package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.quarkus.test.junit.QuarkusTest;
import java.io.StringReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** G1 and G2: each committed change once, in an order that is safe to replay. */
@QuarkusTest
class OrderTest extends CaptureCase {
    @Test // G1, G3
    void deliversAChangeThatCommitsAfterALaterOneWasRead() {
        var reader = api.track(t).readerFromNow();
        try (var slow = db.begin()) {
            slow.insert(t, 1);
            db.insert(t, 2);
            assertThat(reader.pollKeys()).containsExactly(2);
            slow.commit();
        }
        assertThat(reader.pollKeys()).containsExactly(1);
        assertThat(reader.pollKeys()).isEmpty();
    }

    @Test // G2
    void ordersByLastWriteNotByTransactionId() {
        db.insert(t, 1, "first");
        var mirror = mirror(t);
        // Holding the sealer's lock puts both transactions in one round.
        try (var sealerHeld = db.begin();
                var early = db.begin()) {
            sealerHeld.execute("lock table tidemark.round_lock in exclusive mode");
            early.execute(sql("insert into @t values (2)"));
            run("update @t set v = 'b' where id = 1");
            early.execute(sql("update @t set v = 'a' where id = 1"));
            early.commit();
        }
        assertThat(mirror.check())
                .extracting(entry -> entry.at("/after/v").asText())
                .containsExactly("b", "null", "a");
    }

    @Test // G3
    void flowsWhileAWriterAndAnOldSnapshotStayOpen() {
        var reader = api.track(t).readerFromNow();
        try (var open = db.begin()) {
            open.execute("set transaction isolation level repeatable read");
            open.insert(t, 0);
            for (int batch = 0; batch < 5; batch++) {
                run("insert into @t select generate_series(%d, %d)".formatted(batch * 2000 + 1, batch * 2000 + 2000));
                assertThat(reader.pollKeys()).hasSize(2000).doesNotContain(0);
            }
            open.commit();
        }
        assertThat(reader.pollKeys()).containsExactly(0);
    }

    @ParameterizedTest // G2
    @ValueSource(
            strings = {
                "update @t set v = v || '!' where id = new.id",
                "update @t set v = v || '!' where id = new.id + 1",
                "update @t set v = 'one' where id = new.id",
                "update @t set v = v where id = new.id; update @t set v = 'twice' where id = new.id",
                "delete from @t where id = new.id",
                "delete from @t where id = new.id; insert into @t values (new.id, 'again')",
                "update @t set id = id + 100 where id = new.id",
                "insert into @t values (old.id, 'back') on conflict do nothing"
            })
    void followsAnAfterTriggerThatRewritesTheStatementsRows(String rewrite) {
        run("insert into @t values (1, 'one'), (2, 'one'), (3, 'one')");
        var mirror = mirror(t);
        addRewritingTrigger(rewrite.startsWith("insert") ? "delete" : "insert or update", rewrite);

        for (String statement : List.of(
                "update @t set v = 'outer' where id < 10",
                "insert into @t values (4, 'x'), (5, 'y')",
                "delete from @t")) {
            run(statement);
            mirror.check();
        }
    }

    @Test // G2
    void followsSuchATriggerOnATableWithoutAKey() {
        run("alter table @t drop constraint t_pkey");
        var mirror = mirror(t);
        addRewritingTrigger("insert", "update @t set v = v || '!'; delete from @t where id = 3");
        run("insert into @t values (1, 'a'), (1, 'a'), (2, 'b'), (3, 'c')");
        assertThat(mirror.checkOps()).contains("insert", "update", "delete");
    }

    @Test // G2
    void reordersATransactionThatIsTooLargeForMemory() {
        var reader = api.track(t).readerFromNow();
        addRewritingTrigger("insert", "update @t set v = 'inner' where id = 60001 - new.id and new.id <= 3");
        run("insert into @t select generate_series(1, 60000), 'outer'");

        var rewritten = reader.poll("limit", 50_000).stream()
                .filter(entry -> entry.at("/key/id").asInt() == 60_000);
        assertThat(rewritten).extracting(entry -> entry.at("/after/v").asText()).containsExactly("outer", "inner");
    }

    @Test // G2
    void followsSuchATriggerBesideAKeylessRowThatIsUpdatedOften() {
        run("alter table @t drop constraint t_pkey; insert into @t values (0, '0')");
        var mirror = mirror(t);
        addRewritingTrigger("insert", "update @t set v = 'inner' where id > 0");
        run("""
                do $$ begin
                  for n in 1..2000 loop update @t set v = n where id = 0; end loop;
                  insert into @t values (1, 'outer'), (2, 'outer');
                end $$""");

        var entries = mirror.check();
        assertThat(entries.subList(0, 2000))
                .extracting(entry -> entry.at("/after/v").asInt())
                .isSorted();
        assertThat(entries.stream().filter(entry -> entry.at("/after/id").asInt() == 2))
                .extracting(entry -> entry.at("/after/v").asText())
                .containsExactly("outer", "inner");
    }

    @Test // G3
    void sealsAndChainsWhileAnAnalyzeOfTheDatabaseStaysOpen() {
        var reader = api.track(t).readerFromNow();
        try (var maintenance = db.begin()) {
            // What ANALYZE without a table takes and keeps, on our tables.
            maintenance.execute(db.string("""
                    select 'analyze ' || string_agg(oid::regclass::text, ', ')
                      from pg_class where relnamespace = 'tidemark'::regnamespace and relkind = 'r'"""));
            db.insert(t, 1);

            assertThat(reader.pollKeys()).containsExactly(1);
            api.get("/v1/integrity/digest").ok();
        }
    }

    @Test // G2
    void followsAFunctionThatRewritesARowOfTheCallingStatement() {
        var mirror = mirror(t);
        run("create function @touch(int) returns void language sql as 'update @t set v = ''inner'' where id = $1'");
        run("with added as (insert into @t values (1, 'outer') returning id) select @touch(id) from added");
        assertThat(mirror.checkOps()).containsExactly("insert", "update");
    }

    @Test // G1
    void logsEachStepThatCommittedAndNoOther() {
        var mirror = mirror(t);
        run("""
                begin; insert into @t values (1); savepoint s; insert into @t values (2); rollback to s;
                do $$ begin update @t set v = 'a'; update @t set v = 'b'; end $$; commit;
                begin; insert into @t values (3); rollback""");
        var entries = mirror.check();
        assertThat(Mirror.ops(entries)).containsExactly("insert", "update", "update");
        assertThat(entries)
                .extracting(entry -> entry.get("version"))
                .containsOnly(entries.get(0).get("version"));
    }

    @Test // G1, G5
    void waitsForAPreparedTransactionToCommit() {
        var mirror = mirror(t);
        run("begin; insert into @t values (1); prepare transaction '" + schema + "'");
        db.insert(t, 2);
        assertThat(mirror.check()).hasSize(1);
        run("commit prepared '" + schema + "'");
        assertThat(mirror.check()).hasSize(1);
    }

    @Test // G5
    void addsNoSerializationFailure() {
        var mirror = mirror(t);
        try (var one = db.begin();
                var other = db.begin()) {
            one.execute("set transaction isolation level serializable");
            other.execute("set transaction isolation level serializable");
            one.insert(t, 1);
            other.insert(t, 2);
            assertThat(mirror.check()).isEmpty();
            one.insert(t, 3);
            other.insert(t, 4);
            one.commit();
            other.commit();
        }
        assertThat(mirror.check()).hasSize(4);
    }

    @Test // G1
    void logsWhatReallyHappenedToEachRow() throws Exception {
        run("create table @child (id int primary key, parent int references @t on delete cascade on update cascade)");
        var mirror = mirror(t);
        var child = mirror(table("child"));
        try (var connection = db.connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(sql("copy @t from stdin"), new StringReader("1\ta\n2\tb\n"));
        }
        run("insert into @child values (1, 1), (2, 2)");
        run("insert into @t values (1, 'c'), (3, 'd') on conflict (id) do update set v = excluded.v");
        run("insert into @t values (1, 'ignored') on conflict do nothing; update @t set v = v");
        run("with gone as (delete from @t where id = 1 returning v) insert into @t select 4, v from gone");
        run("update @t set id = 20 where id = 2");

        assertThat(mirror.checkOps())
                .containsExactly("insert", "insert", "update", "insert", "delete", "insert", "delete", "insert");
        assertThat(child.checkOps()).containsExactly("insert", "insert", "delete", "update");
    }

    @Test // G1
    void logsEachActionOfAMerge() {
        assumeTrue(db.number("show server_version_num") >= 150_000, "MERGE is from 15");
        run("insert into @t values (1, 'a'), (2, 'b')");
        var mirror = mirror(t);
        run("""
                merge into @t using (values (1), (2), (3)) given (id) on t.id = given.id
                when matched and t.id = 1 then delete when matched then update set v = 'c'
                when not matched then insert values (given.id)""");
        assertThat(mirror.checkOps()).containsExactlyInAnyOrder("delete", "update", "insert");
    }

    @Test // G2
    void splitsAKeyChangeIntoADeleteAndAnInsert() {
        run("insert into @t values (1, 'a'), (2, 'b')");
        var reader = api.track(t).readerFromNow();
        run("update @t set id = id + 100");

        var entries = reader.poll("limit", 1);
        assertThat(Mirror.ops(entries)).containsExactly("delete", "insert", "delete", "insert");
        assertThat(entries.get(1).get("previousKey")).isEqualTo(entries.get(0).get("key"));
        assertThat(entries)
                .extracting(entry -> entry.get("last").asBoolean())
                .containsExactly(false, false, false, true);
    }

    @ParameterizedTest // G2
    @ValueSource(strings = {"truncate @t", "truncate @parent cascade"})
    void keepsATruncateBetweenItsNeighbours(String truncate) {
        run("create table @parent (id int primary key); alter table @t add parent int references @parent");
        var mirror = mirror(t);
        run("begin; insert into @t values (1), (2); " + truncate
                + "; insert into @t values (2); update @t set v = 'x'; commit");
        assertThat(mirror.checkOps()).containsExactly("insert", "insert", "truncate", "insert", "update");
    }

    @Test // G2
    void keepsTheOrderAcrossARewriteThatMovesRows() {
        var mirror = mirror(t);
        run("""
                begin; insert into @t values (2), (1); cluster @t using t_pkey;
                delete from @t where id = 2; update @t set v = 'x'; commit""");
        assertThat(mirror.checkOps()).containsExactly("insert", "insert", "delete", "update");
    }

    @Test // G2
    void ordersANestedWriteThatReachesASecondPartitionAfterARewrite() {
        run("""
                drop table @t; create table @t (id int primary key, v text, n int) partition by range (id);
                create table @low partition of @t for values from (0) to (10); create table @high partition of @t default""");
        addRewritingTrigger("insert", "update @t set v = v || '+' where id in (new.id, new.id + 1)");
        var mirror = mirror(t);

        run("""
                begin; insert into @t values (1, 'a'), (10, 'b'); alter table @t alter n type bigint;
                insert into @t values (9, 'c'); commit""");

        assertThat(mirror.checkOps()).endsWith("ddl", "insert", "update", "update");
    }

    private void addRewritingTrigger(String events, String body) {
        run("create function @rewrite() returns trigger language plpgsql as $$ begin " + body
                + "; return null; end $$");
        run("create trigger a after " + events
                + " on @t for each row when (pg_trigger_depth() = 0) execute function @rewrite()");
    }
}
