package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.capture.CaptureCase;
import dev.tidemark.capture.Mirror;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G4: capture that was interrupted says so in the log, and is repaired. */
@QuarkusTest
class CaptureHealthTest extends CaptureCase {
    @Test // G1
    void capturesUnderTheReplicaRole() {
        var mirror = mirror(t);
        run("begin; set local session_replication_role = replica; insert into @t values (1); truncate @t; commit");
        assertThat(mirror.checkOps()).containsExactly("insert", "truncate");
    }

    @Test // G1
    void capturesWhatASubscriptionApplies() {
        try (var publisher = db.createDatabase()) {
            publisher.execute("create schema " + schema + sql("; create table @t (id int primary key, v text)"));
            publisher.execute(sql("insert into @t values (1, 'copied'); create publication p for all tables"));
            publisher.execute("select pg_create_logical_replication_slot(?, 'pgoutput')", schema);
            var mirror = mirror(t);
            db.execute("create subscription %s connection '%s' publication p with (create_slot = false)"
                    .formatted(schema, publisher.url()));
            try {
                await().until(() -> db.number(sql("select count(*) from @t")) == 1);
                publisher.execute(sql("update @t set v = 'applied'"));
                await().until(() -> db.string(sql("select v from @t")).equals("applied"));
                assertThat(mirror.checkOps()).containsExactly("insert", "update");
            } finally {
                db.execute("drop subscription " + schema);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @t disable trigger all; insert into @t values (1); alter table @t enable trigger all",
                "alter table @t disable trigger ROW; insert into @t values (1); alter table @t enable always trigger ROW",
                "drop trigger ROW on @t; insert into @t values (1)",
                "create or replace trigger ROW after insert on @t for each row when (false) execute function CAPTURE;"
                        + " alter table @t enable always trigger ROW; insert into @t values (1)",
                "create trigger twin after insert or update or delete on @t for each row execute function CAPTURE;"
                        + " alter table @t enable always trigger twin; insert into @t values (1)"
            })
    void resetsAndRepairsAfterTheTriggerWasOff(String interruption) {
        var mirror = mirror(t);
        String rowTrigger =
                db.string(sql("select tgname from pg_trigger where tgrelid = '@t'::regclass and tgname ~ 'row'"));
        String capture =
                db.string(sql("select format('tidemark.capture_row(%s)', tidemark.attached_id('@t'::regclass))"));
        run("begin; " + interruption.replace("ROW", rowTrigger).replace("CAPTURE", capture) + "; commit");
        assertThat(mirror.checkOps()).contains("capture_interrupted");

        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
        var health = api.get(path(t)).ok().get("health");
        assertThat(health.get("lastCause").asText()).contains("trigger");
        assertThat(health.hasNonNull("lastRestoredAt")).isTrue();
        mirror.check();
        run("begin; set local session_replication_role = replica; insert into @t values (2); commit");
        assertThat(mirror.checkOps()).containsExactly("insert");
    }

    @Test
    void leavesTheRepairToWhoeverIsChangingTheTablesTracking() {
        api.track(t);
        int id = (int) db.number(sql("select tidemark.attached_id('@t'::regclass)"));
        try (var admin = db.begin()) {
            admin.execute("select from tidemark.tracked_table where id = ? for update", id);
            run("alter table @t disable trigger all");
            db.call(connection -> TriggerStore.repair(connection, id));
            assertThat(db.strings(sql("select tgenabled from pg_trigger where tgrelid = '@t'::regclass")))
                    .containsOnly("D");
        }
        // The repair logs a reset, which must not fall into another test.
        await().until(() -> db.strings(sql("select tgenabled from pg_trigger where tgrelid = '@t'::regclass"))
                .contains("A"));
        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
    }

    @Test
    void suspendsATableWhileItCannotBeTracked() {
        var reader = api.track(t).readerFromNow();
        run("alter table @t set unlogged");
        assertThat(Mirror.ops(reader.poll())).containsExactly("ddl", "capture_interrupted");
        assertThat(api.get(path(t)).ok().get("problem").asText()).contains("unlogged");
        assertThat(api.get("/q/metrics").body()).containsPattern("tidemark_tables_unhealthy [1-9]");

        run("alter table @t set logged");
        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
        assertThat(Mirror.ops(reader.poll())).endsWith("capture_restored");
    }

    @Test
    void missesNothingWhileTheEventTriggersAreRemoved() {
        run("insert into @t values (1, 'a')");
        var mirror = mirror(t);
        run("select tidemark.remove_event_triggers()");
        try {
            assertThat(api.get(path(t)).ok().get("ddlSource").asText()).isEqualTo("catalogs");
            run("alter table @t alter v type text using upper(v)");
        } finally {
            run("select tidemark.add_event_triggers()");
        }
        assertThat(mirror.checkOps()).containsExactly("ddl", "values_rewritten");
        assertThat(api.get(path(t)).ok().get("ddlSource").asText()).isEqualTo("event_triggers");
    }

    @Test // G5
    void worksUnderAPublicationOfAllTables() {
        var mirror = mirror(t);
        db.execute("create publication " + schema + " for all tables");
        try {
            run("insert into @t values (1); alter table @t add n int");
            assertThat(mirror.checkOps()).containsExactly("insert", "ddl");
        } finally {
            db.execute("drop publication " + schema);
        }
    }

    @Test // G5
    void letsADumpOfTheTableBeLoadedOverIt() {
        var mirror = mirror(t);
        run("begin; drop table @t; " + dumpOfTable() + "; commit");
        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
        mirror.check();
        db.insert(t, 2);
        assertThat(mirror.checkOps()).containsExactly("insert");
    }

    @Test // G7
    void takesACopyFromADumpForAnotherTable() {
        api.track(t, Map.of("excludeColumns", List.of("v")));
        run("begin; alter table @t rename to original; " + dumpOfTable() + "; commit");
        var copy = mirror(t);
        db.insert(t, 2);
        assertThat(copy.checkOps()).containsExactly("insert");
        assertThat(api.get(path(table("original"))).ok().at("/options/excludeColumns"))
                .hasToString("[\"v\"]");
    }

    /** In pg_dump's order: the table, its rows, its key, its triggers. */
    private String dumpOfTable() {
        return "create table @t (id int, v text); insert into @t values (1); alter table @t add primary key (id); "
                + db.string(sql("""
                        select string_agg(format('%s; alter table @t enable always trigger %I', pg_get_triggerdef(oid), tgname), '; ')
                          from pg_trigger where tgrelid = '@t'::regclass"""));
    }
}
