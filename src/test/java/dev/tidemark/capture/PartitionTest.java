package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.capture.seal.Sealer;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G1 and G4 for partitioned and inheriting tables. */
@QuarkusTest
class PartitionTest extends CaptureCase {
    @Inject
    Sealer sealer;

    private Mirror mirror;

    @BeforeEach
    void trackAPartitionedTable() {
        run("""
                create table @p (id int primary key, v text) partition by range (id);
                create table @p1 partition of @p for values from (0) to (10);
                create table @p2 (gone int, v text, id int not null); alter table @p2 drop gone;
                alter table @p attach partition @p2 for values from (10) to (20);
                insert into @p values (1, 'a'), (11, 'b')""");
        mirror = mirror(table("p"));
    }

    @Test
    void logsLeavesUnderTheRootWhateverTheirColumnOrder() {
        run("insert into @p1 values (2, 'c'); insert into @p2 values ('d', 12); update @p set id = 13 where id = 1");
        var entries = mirror.check();
        assertThat(Mirror.ops(entries)).containsExactly("insert", "insert", "delete", "insert");
        assertThat(entries).extracting(entry -> entry.get("table").asText()).containsOnly(schema + ".p");
    }

    @Test // G5
    void letsAnOrdinaryOwnerAddLeavesAndReloadsNothing() {
        var owner = db.createRole();
        run("grant all on schema " + schema + " to " + owner + "; alter table @p owner to " + owner);
        mirror.check();
        try (var asOwner = db.as(owner)) {
            asOwner.execute(sql("""
                    begin; create table @mid partition of @p for values from (20) to (40) partition by range (id);
                    create table @p3 partition of @mid for values from (20) to (30);
                    insert into @p3 values (21, 'e'); commit"""));
        }
        assertThat(mirror.checkOps()).containsExactly("ddl", "ddl", "insert");
        run("truncate @p3");
        assertThat(mirror.checkOps()).containsExactly("partitions_changed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into @t values (25, 'x'); alter table @p attach partition @t for values from (20) to (30)",
                "alter table @p detach partition @p1",
                "alter table @p detach partition @p1 concurrently",
                "drop table @p2",
                "truncate @p2"
            })
    void resetsWhenALeafBringsOrTakesRows(String statement) {
        run(statement);
        assertThat(mirror.checkOps()).contains("partitions_changed");
    }

    @ParameterizedTest // G5
    @ValueSource(
            strings = {
                "create table @p3 partition of @p for values from (20) to (30)",
                "create table @p3 (like @p); alter table @p attach partition @p3 for values from (20) to (30)"
            })
    void addsALeafWithoutALookAtTheOthers(String statements) {
        try (var migration = db.begin()) {
            migration.execute(sql(statements + "; alter table @p3 set (fillfactor = 90); insert into @p values (21)"));
            assertThat(
                            migration.string(
                                    "select string_agg((change).body, ' ') from tidemark.intake where xid = pg_current_xact_id()"))
                    .contains(schema + ".p3")
                    .doesNotContain(schema + ".p1");
            migration.commit();
        }
        var entries = mirror.check();
        assertThat(Mirror.ops(entries)).containsExactly("ddl", "ddl", "insert");
        assertThat(entries.get(0).get("diff").toString()).contains("p3").doesNotContain("p1");
    }

    @Test
    void logsOneTruncateForTheWholeTable() {
        run("truncate @p");
        assertThat(mirror.checkOps()).containsExactly("truncate");
    }

    @Test
    void forgetsADetachedLeaf() {
        run("alter table @p detach partition @p1");
        mirror.check();
        run("insert into @p1 values (3); truncate @p1");
        assertThat(mirror.check()).isEmpty();
        await().until(() -> db.number(sql("select count(*) from pg_trigger where tgrelid = '@p1'::regclass")) == 0);
    }

    @Test // G5
    void takesATrackedTableAsALeaf() {
        api.track(t);
        run("alter table @p attach partition @t for values from (20) to (30)");
        mirror.check();
        run("insert into @t values (21, 'once')");
        assertThat(mirror.checkOps()).containsExactly("insert");
        assertThat(api.get(path(t)).ok().get("status").asText()).isEqualTo("suspended");
        assertThat(sealer.awaitFresh().catalog().require(t).partition()).isTrue();
    }

    @Test
    void followsColumnChangesIntoEveryLeaf() {
        run("alter table @p rename v to w; alter table @p add n int; update @p set n = id");
        assertThat(mirror.checkOps()).containsExactly("ddl", "ddl", "update", "update");
        run("alter table @p add filled int default 7");
        assertThat(mirror.checkOps()).containsExactly("ddl");
        run("alter table @p alter filled type bigint, add other int default 8");
        assertThat(mirror.checkOps()).containsExactly("ddl");
        run("alter table @p alter filled type int using filled + 1");
        assertThat(mirror.checkOps()).containsExactly("ddl", "values_rewritten");
    }

    @Test
    void tracksAnInheritingTableThroughItsParent() {
        run("create table @heir (primary key (id)) inherits (@t); insert into @heir values (1, 'a')");
        var heir = mirror(table("heir"));
        run("update @t set v = 'b'; alter table @t add n int; update @t set n = 1; truncate @t");
        assertThat(heir.checkOps()).containsExactly("update", "ddl", "update", "truncate");
    }
}
