package dev.tidemark.sync;

import static dev.tidemark.testing.SyncClient.rowsOf;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A schema change reloads the table concerned if it must, and never its neighbour. */
@QuarkusTest
class MigrationTest {
    private static final int NEIGHBOURS_ROW = 99;

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private String schema;
    private TableName table;
    private TableName neighbour;
    private SyncClient client;

    @BeforeEach
    void syncASchema() {
        schema = db.createSchema();
        table = db.createTable(schema, "id int primary key, v text");
        neighbour = db.createTable(schema, "id int primary key");
        run("insert into %s values (1, 'a'), (2, 'b')");
        db.insert(neighbour, NEIGHBOURS_ROW);
        api.put("/v1/schemas/" + schema, "{}").ok();
        client = new SyncClient(api, "schema", schema);
        client.sync();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table %s add n int default 7",
                "alter table %s alter v type text using upper(v)",
                "alter table %s rename v to w",
                "alter table %s drop v",
                "alter table %1$s drop constraint %2$s_pkey, add primary key (v)",
                "alter table %1$s disable trigger all; delete from %1$s where id = 1; alter table %1$s enable trigger all",
                "drop table %1$s; create table %1$s (id int primary key, other text); insert into %1$s values (5, 'e')"
            })
    void reloadsOnlyTheChangedTable(String migration) {
        run("update %s set v = v || '!'");
        run(migration);

        var items = summary(client.sync("limit", 1));

        assertThat(items).startsWith("clear " + table).doesNotContain("clear " + neighbour, "upsert " + NEIGHBOURS_ROW);
        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @Test
    void reloadsNothingForANullableColumnOrAnIndex() {
        run("alter table %1$s add note text; create index on %1$s (v); update %1$s set note = 'n' where id = 2");

        assertThat(summary(client.sync())).containsExactly("upsert 2");
        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table %1$s add n int default 7; update %1$s set n = 1; alter table %1$s drop n",
                "alter table %1$s rename v to w; update %1$s set w = 'x'; alter table %1$s rename w to v"
            })
    void reloadsNothingForAMigrationThatWasUndone(String migration) {
        run(migration);

        assertThat(summary(client.sync("limit", 1))).containsExactly("upsert 1", "upsert 2");
        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @Test
    void clearsTheOldNamesWhenTablesSwapThem() {
        run("alter table %1$s rename to spare; alter table " + neighbour + " rename to %2$s; alter table " + schema
                + ".spare rename to renamed");

        client.sync("limit", 1);

        assertThat(client.ids(neighbour)).isEmpty();
        assertThat(client.ids(table)).containsExactly(NEIGHBOURS_ROW);
        assertThat(client.ids(new TableName(schema, "renamed"))).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop table %s", "alter table %s set schema public", "alter table %s drop id"})
    void clearsATableThatLeavesTheScope(String migration) {
        run(migration);

        assertThat(summary(client.sync())).containsExactly("clear " + table);
    }

    @Test
    void clearsATableThatIsNoLongerTracked() {
        var named = new SyncClient(api, "table", table);
        named.sync();

        api.delete("/v1/tables/" + table).ok();

        assertThat(summary(client.sync())).containsExactly("clear " + table);
        assertThat(summary(named.sync())).containsExactly("clear " + table);
    }

    @Test
    void loadsATableThatJoinsTheSchema() {
        var added = db.createTable(schema, "id int primary key");
        db.insert(added, 7);

        assertThat(summary(client.sync())).containsExactly("clear " + added, "upsert 7");
    }

    @Test
    void startsATableAgainIfItChangesInTheMiddleOfItsLoad() {
        var loading = new SyncClient(api, "table", table, "limit", 1);
        loading.page();
        run("alter table %s rename v to w");

        loading.sync();

        assertThat(loading.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @Test // G7: the rows of whatever took the table's name are not the table's.
    void discardsAPageThatAMigrationOvertook() {
        var source = api.track(db.createTable("id int primary key")).table();
        var untracked = db.createTable("id int primary key");
        // Any table that can be tracked would take the name's tracking over.
        db.execute("alter table " + untracked + " set unlogged");
        db.insert(untracked, 666);
        try (var migration = db.begin()) {
            migration.execute("lock table " + source);
            var answer = api.getAsync("/v1/sync", "table", source);
            var waiters = "select count(*) from pg_locks where relation = ?::regclass and not granted";
            while (!answer.isDone() && db.number(waiters, source.sql()) == 0) {
                Thread.onSpinWait();
            }
            migration.execute("alter table %1$s rename to %2$s_moved; alter table %3$s rename to %2$s"
                    .formatted(source, source.name(), untracked));
            migration.commit();

            assertThat(answer.join().status()).isIn(200, 404);
            assertThat(answer.join().body()).doesNotContain("\"id\":666");
        }
    }

    private void run(String sql) {
        db.execute(sql.formatted(table, table.name()));
    }
}
