package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G4 and G5 for statements that reach a tracked table without naming it, or in several transactions. */
@QuarkusTest
class IndirectChangeTest extends CaptureCase {
    @Test
    void followsATypedTableThroughItsType() {
        run("""
                create type @kind as (id int, v text); create table @typed of @kind (primary key (id));
                insert into @typed values (1, 'a')""");
        var mirror = mirror(table("typed"));
        run("alter type @kind rename attribute v to w cascade");
        assertThat(mirror.check()).singleElement().satisfies(entry -> {
            assertThat(entry.get("command").asText()).isEqualTo("ALTER TYPE");
            assertThat(entry.at("/diff/renamed/0/to").asText()).isEqualTo("w");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @part add b int",
                "drop domain @code cascade",
                "create or replace view @shown as select 1 as a, 2 as b"
            })
    void resetsWhenARelationThatAColumnHasAsItsTypeChanges(String migration) {
        run("""
                create domain @code as int; create table @part (a int, c @code); create view @shown as select 1 as a;
                alter table @t add parts @part[], add shown @shown;
                insert into @t values (1, 'a', array[(1, 2)::@part], row(3))""");
        var mirror = mirror(t);
        run(migration);
        assertThat(mirror.checkOps()).containsExactly("ddl", "values_rewritten");
    }

    @Test // G2
    void resetsWhenATruncateTriggerOfTheApplicationRefillsTheTable() {
        run("""
                create function @seed() returns trigger language plpgsql as $$ begin insert into @t values (9); return null; end $$;
                create trigger reseed after truncate on @t execute function @seed()""");
        var mirror = mirror(t);
        run("truncate @t");
        assertThat(mirror.checkOps()).endsWith("truncate", "values_rewritten");
    }

    @Test
    void logsAConcurrentIndexBuildOnceAndARebuildNever() {
        run("create table @other (id int)");
        var mirror = mirror(t);
        api.track(table("other"));
        buildWhileCatalogsAreCompared("create index concurrently by_v on @t (v)", mirror);
        assertThat(mirror.check())
                .extracting(entry -> entry.at("/diff/indexesAdded/0").asText())
                .containsExactly("by_v");
        buildWhileCatalogsAreCompared("reindex index concurrently @t_pkey", mirror);
        assertThat(mirror.check()).isEmpty();
    }

    @Test
    void saysThatATableWentWithItsOwner() {
        String owner = db.createRole();
        run("alter table @t owner to " + owner);
        var reader = api.track(t).readerFromNow();
        run("drop owned by " + owner);
        assertThat(Mirror.ops(reader.poll())).containsExactly("ddl", "table_dropped");
    }

    @Test
    void keepsTheKeyWhenAnIndexOnTheSameColumnsTakesOver() {
        run("insert into @t values (1); create unique index next_key on @t (id)");
        var mirror = mirror(t);
        run("alter table @t drop constraint t_pkey, add primary key using index next_key");
        assertThat(mirror.checkOps()).containsExactly("ddl");
    }

    @Test
    void letsTwoSerializableMigrationsEachAddATable() {
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        try (var one = db.begin();
                var other = db.begin()) {
            String begin = "set transaction isolation level serializable; set local enable_indexscan = off;"
                    + " set local enable_bitmapscan = off; discard plans;";
            one.execute(sql(begin + "create table @one ()"));
            other.execute(sql(begin + "create table @other ()"));
            one.commit();
            other.commit();
        }
        assertThat(api.get(path(table("other"))).ok().get("status").asText()).isEqualTo("capturing");
    }

    @Test
    void survivesARowOfAForeignPartition() {
        run("create table @p (id int) partition by list (id)");
        var reader = api.track(table("p")).readerFromNow();
        run("""
                begin; create extension if not exists postgres_fdw; create server NAME foreign data wrapper postgres_fdw
                  options (host '127.0.0.1', port 'PORT', dbname 'DATABASE');
                create user mapping for current_user server NAME options (user 'postgres'); commit""".replace("NAME", schema)
                .replace("PORT", Integer.toString(db.port()))
                .replace("DATABASE", db.name()));
        run("""
                begin; create foreign table @far partition of @p default server NAME options (table_name 't');
                insert into @p values (1); drop foreign table @far; drop server NAME cascade; commit""".replace("NAME", schema));
        assertThat(Mirror.ops(reader.poll())).contains("partitions_changed", "insert");
    }

    private void buildWhileCatalogsAreCompared(String build, Mirror mirror) {
        CompletableFuture<Void> built;
        try (var writer = db.begin()) {
            writer.execute(sql("lock table @t in row exclusive mode"));
            built = CompletableFuture.runAsync(() -> run(build));
            String unfinished = sql("select count(*) from pg_index where indrelid = '@t'::regclass and not indisvalid");
            await().until(() -> db.number(unfinished) > 0);
            // Any schema change makes the next round compare all catalogs.
            run("comment on table @other is 'now'");
            assertThat(mirror.check()).isEmpty();
        }
        built.join();
    }
}
