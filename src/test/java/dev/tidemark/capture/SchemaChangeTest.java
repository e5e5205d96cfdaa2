package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G4 and G5 under migrations: a reset exactly where values change without row events. */
@QuarkusTest
class SchemaChangeTest extends CaptureCase {
    @BeforeEach
    void fillTable() {
        run("""
                create type @mood as enum ('sad', 'ok'); create type @pair as (a int, b text); create domain @short as text;
                alter table @t add m @mood[], add p @pair, add s varchar(5), add n int, add c cidr, add d @short;
                create index by_v on @t (v);
                insert into @t values (1, 'a', '{sad}', (1, 'x'), 's', 5, '10.0.0.1/32', 'd')""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @t add extra uuid default gen_random_uuid()",
                "alter table @t add extra int generated always as (id * 2) stored",
                "alter table @t add extra int generated always as identity",
                "alter table @t alter v type text using upper(v)",
                "alter table @t alter c type inet",
                "alter type @pair add attribute z int",
                "alter type @pair rename attribute a to first",
                "alter type @pair drop attribute b"
            })
    void resetsWhenStoredValuesChange(String migration) {
        var mirror = mirror(t);
        run(migration);
        assertThat(mirror.checkOps()).containsExactly("ddl", "values_rewritten");
        run("update @t set v = 'after'");
        assertThat(mirror.checkOps()).containsExactly("update");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    alter table @t add extra int                   | {"added":[{"name":"extra","type":"integer"}]}
                    alter table @t add extra int default 7         | {"added":[{"name":"extra","type":"integer","value":7}]}
                    alter table @t alter n type bigint             | {"retyped":[{"name":"n","from":"integer","to":"bigint","lossless":true}]}
                    alter table @t drop n                          | {"dropped":[{"name":"n","type":"integer"}]}
                    alter table @t rename v to w                   | {"renamed":[{"from":"v","to":"w"}]}
                    alter table @t rename id to code               | {"renamed":[{"from":"id","to":"code"}]}
                    alter table @t alter s type text               | {"retyped":[{"name":"s","from":"character varying(5)","to":"text","lossless":true}]}
                    alter table @t alter n set not null            | {"altered":["n"]}
                    alter table @t alter n set default 3           | {"altered":["n"]}
                    alter table @t add constraint big check (n > 0) | {"constraintsAdded":["big"]}
                    create index by_n on @t (n)                    | {"indexesAdded":["by_n"]}
                    create index concurrently by_n on @t (n)       | {"indexesAdded":["by_n"]}
                    alter index @by_v rename to by_value           | {"indexesAdded":["by_value"],"indexesDropped":["by_v"]}
                    drop index @by_v                               | {"indexesDropped":["by_v"]}
                    drop domain @short cascade                     | {"dropped":[{"name":"d","type":"@short"}]}
                    alter type @mood add value 'glad'              | {}
                    alter domain @short set not null               | {}
                    comment on column @t.v is 'text'               | {}
                    """)
    void recordsOtherChangesOnceAndResetsNothing(String migration, String diff) {
        var mirror = mirror(t);
        run("begin; set local tidemark.actor = 'earlier'; commit");
        run(migration);

        assertThat(mirror.check()).singleElement().satisfies(entry -> {
            assertThat(entry.get("statement").asText()).isEqualTo(sql(migration));
            assertThat(entry.get("diff")).isEqualTo(TestJson.parse(sql(diff)));
            assertThat(entry.get("dbUser").asText()).isEqualTo("postgres");
        });
        run("update @t set s = 'next'");
        assertThat(mirror.checkOps()).containsExactly("update");
    }

    @Test
    void resetsAfterAWriterThatWasOpenWhileALabelChanged() {
        var mirror = mirror(t);
        try (var open = db.begin()) {
            open.execute(sql("insert into @t (id, m) values (2, '{sad}')"));
            run("alter type @mood rename value 'sad' to 'glum'");
            assertThat(mirror.checkOps()).containsExactly("ddl");
            open.commit();
        }
        assertThat(mirror.checkOps()).containsExactly("insert", "values_rewritten");
    }

    @Test
    void maintenanceAloneIsNoChange() {
        run("alter table @t add filled int default 7");
        var mirror = mirror(t);
        run("vacuum full @t");
        run("cluster @t using t_pkey; reindex table @t; analyze @t");
        run("alter table @t add extra int");
        assertThat(mirror.checkOps()).containsExactly("ddl");
    }

    @Test
    void resetsWhenTheKeyIsReplaced() {
        var mirror = mirror(t);
        run("alter table @t drop constraint t_pkey, add primary key (v, n)");
        assertThat(mirror.checkOps()).containsExactly("ddl", "key_changed");
        run("update @t set s = 'x'");
        assertThat(mirror.check().get(0).get("key")).hasToString("{\"v\":\"a\",\"n\":5}");
    }

    @Test
    void carriesOnWithATableThatIsDroppedAndCreatedAgain() {
        var mirror = mirror(t);
        run(
                "begin; drop table @t; create table @t (id int primary key, other text); insert into @t values (9, 'z'); commit");
        assertThat(mirror.checkOps()).containsExactly("ddl", "table_dropped", "table_replaced", "ddl", "insert");
    }

    @Test
    void carriesOnWithATableThatIsSwappedIn() {
        var mirror = mirror(t);
        run("create table @next (like @t including all); insert into @next (id) values (7)");
        run("begin; drop table @t; alter table @next rename to t; commit");
        assertThat(mirror.checkOps()).contains("table_replaced");
        run("delete from @t");
        assertThat(mirror.checkOps()).containsExactly("delete");
    }

    @Test
    void saysThatADroppedTableIsGone() {
        var reader = api.track(t).readerFromNow();
        run("drop schema " + schema + " cascade");
        assertThat(Mirror.ops(reader.poll())).containsExactly("ddl", "table_dropped");
        assertThat(api.get(path(t)).ok().get("status").asText()).isEqualTo("dropped");
    }

    @Test
    void followsATableToItsNewNameAndSchema() {
        var token = api.track(t).readerFromNow().token();
        run("alter table @t rename to u; update @u set n = 6");
        db.execute("alter schema " + schema + " rename to " + schema + "x");

        var entries =
                api.get("/v1/changes", "table", schema + "x.u", "since", token).items();
        assertThat(entries)
                .extracting(entry -> entry.get("table").asText())
                .containsExactly(schema + ".u", schema + ".u", schema + "x.u");
    }

    @Test
    void givesAnOlderSnapshotsWriteTheColumnsOfItsMoment() {
        try (var old = db.begin()) {
            old.execute("set transaction isolation level repeatable read; select 1");
            var mirror = mirror(t);
            run("alter table @t drop n, add extra int; alter table @t rename v to w");
            old.execute(sql("insert into @t (id, w, extra) values (2, 'b', 3)"));
            old.commit();
            assertThat(mirror.checkOps()).containsExactly("ddl", "ddl", "insert");
        }
    }

    @Test
    void recordsAMigrationWhoseSnapshotMissedAnother() {
        var mirror = mirror(t);
        try (var old = db.begin()) {
            old.execute("set transaction isolation level serializable; select 1");
            run("alter table @t add first int");
            old.execute(sql("alter table @t add second int default 2"));
            old.commit();
        }
        assertThat(mirror.check())
                .anyMatch(entry -> entry.at("/diff/added/0/value").asInt() == 2);
    }

    @Test
    void aTrackedSchemaPicksUpNewTablesWithTheirFirstRows() {
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        var reader = api.readerFromNow("schema", schema);
        run("""
                begin; create table @fresh (id int); alter table @fresh add primary key (id); insert into @fresh values (1);
                create table @copied as select 2 as id; create temporary table scratch (id int) on commit drop; commit""");

        var entries = reader.poll();
        assertThat(Mirror.ops(entries))
                .containsExactly("tracking_started", "ddl", "ddl", "insert", "tracking_started", "ddl", "insert");
        assertThat(entries.get(3).get("key")).hasToString("{\"id\":1}");
        assertThat(entries.get(6).get("after")).hasToString("{\"id\":2}");
    }

    @Test // G3
    void aRunningMigrationDelaysNoOtherTable() {
        run("create table @other (id int primary key)");
        api.track(t);
        var other = mirror(table("other"));
        try (var migration = db.begin()) {
            migration.execute(sql("alter table @t add extra int default 1"));
            run("alter table @other add extra int; insert into @other values (1)");
            assertThat(other.checkOps()).containsExactly("ddl", "insert");
        }
    }
}
