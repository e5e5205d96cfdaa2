package dev.tidemark.migration;

import static dev.tidemark.migration.Migrated.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** G4 where the event triggers are installed, and one session's statements pass them by. */
@QuarkusTest
class SkippedEventTriggersTest extends MigrationCase {
    private static final String FILLED = """
            create table @t (id int primary key, v text, n int); insert into @t values (1, 'a', 1);
            alter table @t add f text default 'x'; alter table @t add g int default 1; alter table @t alter g drop default""";

    @Test
    void findsAConversionOfAColumnThatWasAddedWithADefault() {
        var t = track(
                "create table @t (id int primary key); insert into @t values (1); alter table @t add v text default 'a'");
        var synced = t.get("/v1/sync").ok().get("next").asText();

        t.run(unseen("alter table @t alter v type text using upper(v)"));

        await().until(() -> t.resets().contains("values_rewritten v"));
        assertThat(t.get("/v1/sync", "since", synced).items())
                .anyMatch(item -> item.at("/row/v").asText().equals("A"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alter table @t alter v type text using upper(v) | alter table @t add extra int           | values_rewritten v g
            alter table @t alter v type text using upper(v) | create index on @t (v)                 | values_rewritten v g
            alter table @t alter f type text using upper(f) | comment on table @t is 'c'             | values_rewritten f g
            alter table @t alter n type int using n + 1     | alter table @t alter n type bigint     | values_rewritten n g
            alter table @t alter n type int using n + 1     | update @t set v = 'b'                  | values_rewritten n g
            alter table @t add r float default random()     | alter table @t alter r drop default    | values_rewritten g r
            alter table @t add r float default random()     | alter table @t add if not exists r int | values_rewritten g r
            alter table @t alter id type int using id + 1   | alter table @t add extra int           | values_rewritten
            """)
    void aStatementThatWasSeenExcusesNoneBeforeIt(String skipped, String seen, String reset) {
        var t = track(FILLED);

        t.run("begin; " + unseen(skipped) + "; " + seen + "; commit");

        assertThat(t.resets()).containsExactly(reset);
    }

    @Test
    void logsTheResetBeforeTheFirstRowThatHasTheNewValues() {
        var t = track(TWO_ROWS);
        var before = t.copy();

        t.run("begin; update @t set v = 'c' where id = 1; " + unseen("alter table @t alter v type text using upper(v)")
                + "; update @t set v = v || '!'; commit");

        assertThat(t.ops()).containsExactly("update", "ddl", "values_rewritten v", "update", "update");
        assertThat(t.unknownInPast(before)).containsExactly("2.v");
    }

    @Test
    void recordsTheDefaultOfAColumnThatOnlyARowShowed() {
        var t = track(TWO_ROWS);
        var before = t.copy();

        t.run("begin; " + unseen("alter table @t add n int default 7")
                + "; update @t set v = 'c' where id = 1; commit");

        var entries = t.entries();
        assertThat(entries.get(0).at("/diff/added/0/value").asInt()).isEqualTo(7);
        assertThat(entries).noneMatch(entry -> entry.has("reason"));
        assertThat(t.netChanges(before))
                .singleElement()
                .satisfies(item -> assertThat(item.get("changed")).hasToString("[\"v\"]"));
    }

    @Test // G7
    void aGeneratedColumnThatIsGoneBeforeItsRowsAreSealedLeaksNothing() {
        var t = track("create table @t (id int primary key, salary int)", "{'excludeColumns': ['salary']}");

        t.run("begin; " + unseen("alter table @t add plain int") + "; insert into @t values (1, 0, 777); "
                + unseen("alter table @t add twice int generated always as (salary * 2) stored")
                + "; insert into @t values (2, 49383); " + unseen("alter table @t drop twice, drop plain")
                + "; commit");

        assertThat(t.entries())
                .filteredOn(entry -> entry.hasNonNull("after"))
                .map(entry -> entry.get("after"))
                .containsExactly(json("{'id': 1, 'plain': 777}"), json("{'id': 2, 'plain': null}"));
    }

    @Test
    void aPartitionThatIsCreatedExcusesNoneThatWasAttached() {
        var t = track("""
                create table @t (id int primary key) partition by range (id);
                create table @full (id int primary key); insert into @full values (1)""");

        t.run("begin; " + unseen("alter table @t attach partition @full for values from (0) to (10)")
                + "; create table @fresh partition of @t for values from (10) to (20); commit");

        assertThat(t.resets()).contains("partitions_changed");
    }

    @Test
    void findsAPartitionThatCameAndWentBetweenTwoLooks() {
        var t = track("create table @t (id int primary key) partition by range (id)");

        t.run("begin; " + unseen("create table @p partition of @t default") + "; insert into @t values (1); "
                + unseen("drop table @p") + "; commit");

        assertThat(t.ops()).endsWith("insert", "ddl", "partitions_changed");
    }

    @Test
    void maintenanceBeforeAMigrationIsNoRewrite() {
        var t = track(FILLED);

        t.run("begin; cluster @t using t_pkey; alter table @t alter n type bigint, add extra int; commit");
        t.run("""
                begin; truncate @t; insert into @t (id) values (1); alter table @t alter n set default 1;
                alter table @t alter id type bigint; commit""");

        assertThat(t.resets()).isEmpty();
    }

    /** The setting came with PostgreSQL 17. Before that, the way in which Tidemark hides its own DDL has to do. */
    private String unseen(String statement) {
        return Integer.parseInt(db.strings("show server_version_num").get(0)) >= 170_000
                ? "set event_triggers = off; " + statement + "; reset event_triggers"
                : "select tidemark.run_own_ddl($ddl$" + statement + "$ddl$)";
    }
}
