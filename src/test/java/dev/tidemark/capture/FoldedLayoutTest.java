package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestSession;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A session keeps a table's layout in its plan of the trigger, so each test writes before the change and after it. */
@QuarkusTest
class FoldedLayoutTest extends CaptureCase {
    private static final String SWAP =
            "alter table @u rename a to c; alter table @u rename b to a; alter table @u rename c to b";

    @ParameterizedTest // G2
    @ValueSource(booleans = {false, true})
    void followsAChangeThatIsMadeAndRolledBack(boolean partitioned) {
        var reader = api.track(create(partitioned)).readerFromNow();
        try (var writer = db.begin()) {
            write(writer, 1);
            writer.execute(sql("savepoint s; " + SWAP));
            write(writer, 2);
            writer.execute("rollback to s");
            write(writer, 3);
            writer.commit();
            writer.execute(sql("alter table @u add n int"));
            write(writer, 4);
            writer.rollback();
            write(writer, 5);
            writer.execute(sql(SWAP));
            write(writer, 6);
            writer.commit();
        }
        assertThat(inserted(reader.poll("op", "insert"))).containsExactly("1ab", "3ab", "5ab", "6ab");
    }

    @ParameterizedTest // G2
    @ValueSource(booleans = {false, true})
    void followsAChangeThatTheWritersSnapshotCannotSee(boolean partitioned) {
        var reader = api.track(create(partitioned)).readerFromNow();
        try (var writer = db.begin()) {
            write(writer, 1);
            writer.commit();
            writer.execute("set transaction isolation level repeatable read; select 1");
            run(SWAP);
            write(writer, 2);
            writer.commit();
            write(writer, 3);
            writer.commit();
        }
        assertThat(inserted(reader.poll("op", "insert"))).containsExactly("1ab", "2ab", "3ab");
    }

    @Test // G6
    void pinsTheSearchPathOnceAColumnPrintsByIt() {
        var reader = api.track(t).readerFromNow();
        run("begin; set local search_path = " + schema + "; insert into t values (1);"
                + " alter table t add r regclass; insert into t values (2, null, 't'); commit");

        assertThat(reader.poll("op", "insert").get(1).at("/after/r").asText()).isEqualTo(schema + ".t");
    }

    @Test
    void namesALayoutByItsIdOnceThatIsStored() {
        api.track(t);
        String inline =
                "select count(*) from tidemark.intake where xid = pg_current_xact_id() and (change).source ~ '[{]'";
        try (var writer = db.begin()) {
            writer.insert(t, 1);
            assertThat(writer.number(inline)).isZero();
            writer.commit();
            try (var pause = db.begin()) {
                pause.execute("lock table tidemark.round_lock in exclusive mode");
                writer.execute(sql("alter table @t add m int"));
                writer.commit();
                writer.insert(t, 3);
                assertThat(writer.number(inline)).isOne();
                writer.commit();
            }

            await().until(() -> {
                writer.rollback();
                writer.insert(t, 4);
                return writer.number(inline) == 0;
            });
        }
    }

    @Test // G1
    void capturesInATableThatIsNewerThanTheWritersSnapshot() {
        try (var writer = db.begin()) {
            writer.execute("set transaction isolation level repeatable read; select 1");
            run("create table @u (gone int, id int primary key, a text, b text); alter table @u drop gone");
            var reader = api.track(table("u")).readerFromNow();
            write(writer, 1);
            writer.commit();
            run(SWAP);
            write(writer, 2);
            writer.commit();

            assertThat(inserted(reader.poll("op", "insert"))).containsExactly("1ab", "2ab");
        }
    }

    private TableName create(boolean partitioned) {
        run("create table @u (id int primary key, a text, b text)"
                + (partitioned ? " partition by range (id); create table @leaf partition of @u default" : ""));
        return table("u");
    }

    private void write(TestSession writer, int id) {
        writer.execute(sql("insert into @u (id, a, b) values (" + id + ", 'a', 'b')"));
    }

    private static List<String> inserted(List<JsonNode> entries) {
        return entries.stream()
                .map(entry -> entry.get("after"))
                .map(row -> row.get("id") + row.get("a").asText() + row.get("b").asText())
                .toList();
    }
}
