package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.migration.Migrated;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.tracking.AdminRun;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** As on a managed host: the service's role is no superuser, has the documented grants only, and no event triggers. */
class ManagedHostIT {
    private static TestDatabase root;
    private static TestDatabase db;
    private static ServiceProcess service;
    private static TestApi api;

    @BeforeAll
    static void startWithTheLeastGrants() {
        root = TestCluster.shared().createDatabase();
        String owner = root.createRole();
        String tidemark = root.createRole();
        root.execute("create schema tidemark authorization " + tidemark + "; grant " + owner + " to " + tidemark);
        root.execute("grant create on database " + root.name() + " to " + owner);
        root.execute("alter database " + root.name() + " set default_transaction_isolation = 'serializable'");
        db = root.as(owner);
        service = ServiceProcess.start(root.as(tidemark));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test // G1, G2, G4, G5
    void trackingChangesNoOutcomeAndClientsEqualTheTable() {
        Fuzz.run(8, random -> TwinRun.check(db, api, random));
    }

    @Test // G4, G7
    void noAdminActionLeaksAValueOrHidesAChange() {
        // One of the swaps copies our triggers, as pg-osc does.
        root.execute("grant usage on schema tidemark to " + db.string("select current_user"));
        Fuzz.run(6, random -> AdminRun.check(db, root, api, random));
    }

    @ParameterizedTest // G4, G7
    @ValueSource(booleans = {true, false})
    void logsTheRowsOfANewTableAsInsertsAndNamesTheTimeBefore(boolean partitioned) {
        var original = createTable();
        api.track(original, Map.of("excludeColumns", List.of("v")));
        api.put("/v1/schemas/" + original.schema(), Map.of()).ok();
        String before = api.readerFromNow("schema", original.schema()).token();
        var t = new TableName(original.schema(), "fresh");

        db.execute(("create table @ (id int primary key, v text)"
                        + (partitioned ? " partition by list (id); create table @_rest partition of @ default" : "")
                        + "; insert into @ values (1, 'hunter2'), (2, 'hunter3')")
                .replace("@", t.toString()));
        await().until(() -> api.get("/v1/tables/" + t).status() == 200);

        assertThat(api.get("/v1/changes", "table", t, "op", "insert").items())
                .extracting(entry -> entry.get("after").toString())
                .containsExactly("{\"id\":1}", "{\"id\":2}");
        var net = api.get("/v1/net-changes", "schema", original.schema(), "since", before);
        assertThat(net.items()).hasSize(2);
        assertThat(net.json().get("gaps"))
                .extracting(gap ->
                        gap.get("table").asText() + " " + gap.get("reason").asText())
                .containsExactly(t + " before_tracking");
    }

    @Test
    void readsSchemaHistoryFromTheCatalogsAndSaysSo() {
        var t = createTable();
        var mirror = new Mirror(db, api, t);
        assertThat(api.get("/v1/tables/" + t).ok().get("ddlSource").asText()).isEqualTo("catalogs");

        db.execute("alter table " + t + " add n int; create index on " + t + " (n)");
        assertThat(mirror.check())
                .isNotEmpty()
                .allMatch(entry -> entry.get("op").asText().equals("ddl"));
        db.execute("vacuum full " + t);
        assertThat(mirror.check()).isEmpty();
        assertThat(api.get("/v1/ddl", "table", t)
                        .items()
                        .get(0)
                        .at("/diff/added/0/name")
                        .asText())
                .isEqualTo("n");
    }

    @ParameterizedTest // G4
    @ValueSource(
            strings = {
                "alter table @ disable trigger user; delete from @; alter table @ enable trigger user",
                "alter table @ alter v type text using upper(v)",
                "alter table @ add n serial",
                "drop table @; create table @ (id int primary key); insert into @ values (5)"
            })
    void noticesAChangeThatLeftNoRowEvents(String migration) {
        var t = createTable();
        var mirror = new Mirror(db, api, t);
        db.execute("begin; " + migration.replace("@", t.sql()) + "; commit");
        assertThat(mirror.check()).anyMatch(entry -> entry.get("op").asText().equals("reset"));

        await().until(() ->
                api.get("/v1/tables/" + t).ok().get("status").asText().equals("capturing"));
        mirror.check();
        db.insert(t, 2);
        assertThat(mirror.checkOps()).containsExactly("insert");
    }

    @Test // G4
    void noticesAChangeThatLeavesTheTablesOwnCatalogRowsAlone() {
        String schema = db.createSchema();
        db.execute("""
                create type @mood as enum ('ok'); create type @pair as (a int); create domain @moods as @mood[];
                create table @t (id int primary key, m @moods, p @pair) partition by range (id);
                create table @branch partition of @t default partition by range (id);
                create table @leaf partition of @branch for values from (0) to (10);
                create table @loose (like @t); insert into @loose values (11);
                insert into @t values (1, '{ok}', row(1))""".replace("@", schema + "."));
        var mirror = new Mirror(db, api, new TableName(schema, "t"));

        for (String migration : List.of(
                "alter type @mood rename value 'ok' to 'fine'",
                "alter type @pair rename attribute a to b",
                "alter table @branch attach partition @loose for values from (10) to (20)",
                "drop table @leaf")) {
            db.execute(migration.replace("@", schema + "."));
            assertThat(mirror.check()).as(migration).anyMatch(entry -> entry.hasNonNull("reason"));
        }
    }

    @Test
    void keepsHistoryThroughDefaultsAndDropsThatNobodyReported() {
        var t = new Migrated(
                db,
                api,
                "create table @t (id int primary key, v text, gone int); insert into @t values (1, 'a', 1), (2, 'b', 2)");
        var start = t.copy();

        t.run("""
                begin; alter table @t add archived boolean not null default false, add at timestamptz default now();
                alter table @t alter archived drop default; update @t set v = 'c' where id = 1; commit""");
        var between = t.copy();
        t.run("alter table @t drop gone, add n int default 7");

        assertThat(t.resets()).isEmpty();
        assertThat(t.unknownInPast(start)).containsExactly("2.gone");
        assertThat(t.unknownInPast(between)).containsExactly("2.gone");
    }

    @Test // G4
    void doubtsACastWhoseStatementItCannotSee() {
        var t = new Migrated(
                db, api, "create table @t (id int primary key, v text, n int); insert into @t values (1, 'a', 1)");
        t.run("alter table @t add kept int default 1");
        var before = t.copy();

        t.run("begin; alter table @t alter n type bigint using n + 1; update @t set v = 'b'; commit");

        assertThat(t.resets()).containsExactly("values_rewritten n");
        assertThat(t.unknownInPast(before)).containsExactly("1.n");
    }

    @Test
    void takesAnEmptyPartitionWithoutAResetAndThenWatchesIt() {
        var t = new Migrated(db, api, """
                create table @t (id int primary key) partition by range (id);
                create table @old partition of @t for values from (0) to (10)""");

        t.run(
                "create table @next (like @t); alter table @t attach partition @next for values from (10) to (20); drop table @old");
        assertThat(t.ops()).containsExactly("ddl");
        t.run("insert into @t values (11)");
        await().until(() ->
                api.get("/v1/tables/" + t.table).ok().path("problem").isNull());
        assertThat(t.ops()).containsExactly("insert");

        t.run("truncate @next");
        assertThat(t.resets()).contains("partitions_changed");
    }

    @Test // G7
    void keepsAnExcludedColumnOutWhenColumnsTradePlaces() {
        var t = createTable();
        var reader = api.track(t, Map.of("excludeColumns", List.of("v"))).readerFromNow();
        db.execute("""
                begin; alter table @ rename v to w; alter table @ add x text; insert into @ values (2, 'hunter2', 'shown');
                alter table @ drop x; alter table @ rename w to x; insert into @ values (3, 'hunter3'); commit""".replace("@", t.sql()));
        assertThat(reader.poll("op", "insert"))
                .extracting(entry -> entry.get("after").toString())
                .containsExactly("{\"id\":2,\"x\":\"shown\"}", "{\"id\":3}");
    }

    @Test
    void findsANewTableInATrackedSchema() {
        String schema = db.createSchema();
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        var t = db.createTable(schema, "id int primary key");
        db.insert(t, 1);
        await().until(() -> api.get("/v1/tables/" + t).status() == 200);
        assertThat(api.get("/v1/sync", "schema", schema).items())
                .anyMatch(item -> item.at("/row/id").asInt() == 1);
    }

    @Test // G4
    void namesTheTimeBeforeANewTableWasFound() {
        String schema = db.createSchema();
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        String since = api.readerFromNow("schema", schema).token();
        var t = db.createTable(schema, "id int primary key");
        db.execute("insert into " + t + " values (1), (2); delete from " + t + " where id = 2");
        await().until(() -> api.get("/v1/tables/" + t).status() == 200);

        var gaps = api.get("/v1/net-changes", "schema", schema, "since", since)
                .ok()
                .get("gaps");
        assertThat(gaps.findValuesAsText("reason")).containsExactly("before_tracking");
    }

    @Test // G4
    void anInterruptionThatIsNoticedLaterReachesBackToWhenItMayHaveBegun() {
        var t = createTable();
        api.track(t);
        var before = db.list("select clock_timestamp() as at", row -> Sql.instant(row, "at"))
                .get(0);
        db.execute("begin; alter table @ disable trigger user; delete from @; alter table @ enable trigger user; commit"
                .replace("@", t.sql()));
        await().until(() ->
                api.get("/v1/tables/" + t).ok().get("status").asText().equals("capturing"));

        var gap = api.get("/v1/changes", "table", t, "from", before, "op", "delete")
                .ok()
                .at("/gaps/0");
        assertThat(gap.get("reason").asText()).isEqualTo("capture_interrupted");
        assertThat(Instant.parse(gap.get("from").asText())).isBefore(before);
        assertThat(Instant.parse(gap.get("to").asText())).isAfter(before);
    }

    @Test
    void namesTheGrantThatIsMissing() {
        var foreign = root.createTable("id int primary key");
        assertThat(api.put("/v1/tables/" + foreign, Map.of())
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("GRANT postgres TO");
    }

    @Test // G4
    void refusesAFirstSyncThatRowSecurityWouldShorten() {
        var t = createTable();
        api.track(t);
        db.execute("alter table " + t + " enable row level security, force row level security");
        var refused = api.get("/v1/sync", "table", t);
        assertThat(refused.status()).isBetween(400, 499);
        assertThat(refused.detail()).containsIgnoringCase("row-level security");
    }

    private static TableName createTable() {
        var t = db.createTable(db.createSchema(), "id int primary key, v text");
        db.insert(t, 1, "a");
        return t;
    }
}
