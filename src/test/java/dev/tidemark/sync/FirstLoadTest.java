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
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class FirstLoadTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void pagesThroughExistingRowsAndResumesFromAnyToken() {
        var table = tracked("id int primary key, v text");
        db.execute("insert into " + table + " select n, 'v' || n from generate_series(1, 5) n");
        var client = new SyncClient(api, "table", table, "limit", 2);

        assertThat(summary(client.page())).containsExactly("upsert 1", "upsert 2");
        assertThat(summary(client.request().items())).containsExactly("upsert 3", "upsert 4");
        assertThat(summary(client.sync())).containsExactly("upsert 3", "upsert 4", "upsert 5");

        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
        assertThat(client.version()).isPositive();
        assertThat(client.sync()).isEmpty();
    }

    @Test // G2: the second page reads the rows of the later ones too.
    void endsExactAlthoughRowsThatWereReadAheadChange() {
        var table = tracked("id int primary key, v text");
        db.execute("insert into " + table + " select n, 'old' from generate_series(1, 650) n");
        var edited = new SyncClient(api, "table", table, "limit", 100);
        edited.page();
        edited.page();

        db.execute("delete from %1$s where id = 250; update %1$s set v = 'new' where id = 350".formatted(table));
        assertThat(edited.request().items()).hasSize(100);
        edited.sync();
        assertThat(edited.rows(table)).isEqualTo(rowsOf(db, "table " + table));

        var emptied = new SyncClient(api, "table", table, "limit", 100);
        emptied.page();
        emptied.page();
        db.execute("truncate %1$s; insert into %1$s values (300, 'alone')".formatted(table));
        assertThat(summary(emptied.sync())).containsExactly("clear " + table, "upsert 300");
    }

    @Test // G2: a row that the load saw and that was deleted again must not stay.
    void replaysEveryKeyTouchedWhileLoadingEvenIfItsChangesCancelOut() {
        var table = tracked("id int primary key, v text");
        db.execute("insert into " + table + " select n, 'old' from generate_series(10, 50, 10) n");
        var client = new SyncClient(api, "table", table, "limit", 2);
        client.page();

        db.execute("insert into %1$s values (25, 'passing'), (5, 'behind'); update %1$s set v = 'passing' where id = 30"
                .formatted(table));
        assertThat(summary(client.page())).containsExactly("upsert 25", "upsert 30");
        db.execute("delete from %1$s where id = 25; update %1$s set v = 'old' where id = 30".formatted(table));
        client.sync();

        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a text, b int, primary key (a, b)",
                "a text collate \"C\", b int, primary key (b, a)",
                "a citext, b int, primary key (a, b)",
                "a citext primary key, b int",
                "a char(8), b numeric(10, 2), primary key (a, b)"
            })
    void loadsEveryRowWhateverOrderTheKeyHas(String columns) {
        db.execute("create extension if not exists citext");
        var table = tracked(columns);
        db.execute("insert into " + table
                + " select a, b from unnest(array['a', 'B', 'c', 'D', 'é', '\"', 'x,y']) a, generate_series(1, 3) b"
                + " on conflict do nothing");

        var items = new SyncClient(api, "table", table, "limit", 2).sync();

        assertThat(items).doesNotHaveDuplicates().hasSize((int) db.number("select count(*) from " + table));
    }

    @Test
    void followsAChosenKeyIndexWithMixedDirections() {
        var table = db.createTable("a text not null, b int not null");
        db.execute("create unique index %s_key on %s (a text_pattern_ops desc, b)".formatted(table.name(), table));
        db.execute(
                "insert into " + table + " select a, b from unnest(array['x', 'Y', 'z']) a, generate_series(1, 3) b");
        api.track(table, Map.of("key", table.name() + "_key"));

        assertThat(new SyncClient(api, "table", table, "limit", 2).sync())
                .doesNotHaveDuplicates()
                .hasSize(9);
    }

    @Test // G6
    void spellsLoadedRowsExactlyAsChangedOnes() {
        var mood = TestDatabase.uniqueName("mood");
        db.execute("create type " + mood + " as enum ('up', 'down')");
        var table = tracked("at timestamptz primary key, big int8, n numeric, moods " + mood + "[], r tstzrange,"
                + " j json, b bytea, i interval, f float8, p point, c regclass, \"Odd ?\"\" name\" text");
        var follower = new SyncClient(api, "table", table);
        follower.sync();
        db.execute("""
                begin; set local timezone = 'Asia/Kolkata'; set local datestyle = 'German';
                insert into %1$s values ('2027-01-02 03:04:05.678+01', 9007199254740993, 'NaN', '{up,down}',
                  '[2020-01-01, infinity)', '"\\u0000"', '\\x00ff', '1 year 2 s', 0.1, '(1,2)', '%1$s', 'x');
                insert into %1$s values ('0044-03-15 BC'), ('infinity'); commit""".formatted(table));
        var loader = new SyncClient(api, "table", table, "limit", 1);

        assertThat(loader.sync()).hasSize(3).containsExactlyInAnyOrderElementsOf(follower.sync());
    }

    @Test
    void boundsAPageInBytesAndStillDeliversAHugeRow() {
        var table = tracked("id int primary key, body text, flag bool");
        db.execute(
                "insert into " + table
                        + " select n, repeat('x', case when n in (3, 4) then 20000000 else 1 end), false from generate_series(1, 6) n");
        var client = new SyncClient(api, "table", table);

        assertThat(summary(client.page())).containsExactly("upsert 1", "upsert 2", "upsert 3");
        client.sync();
        db.execute("update " + table + " set flag = true where id in (3, 4)");

        assertThat(client.page()).hasSize(1);
        assertThat(client.sync()).hasSize(1);
        assertThat(client.rows(table))
                .hasSize(6)
                .filteredOn(row -> row.get("flag").asBoolean())
                .hasSize(2);
    }

    @Test
    void resumesAfterAKeyThatIsLongerThanAUrl() {
        var table = tracked("id text primary key");
        db.execute("insert into " + table + " select repeat('k', 100000) || n from generate_series(1, 3) n");

        assertThat(new SyncClient(api, "table", table, "limit", 1).sync())
                .doesNotHaveDuplicates()
                .hasSize(3);
    }

    @Test
    void loadsAllPartitionsUnderTheRootsName() {
        var table = new TableName("public", TestDatabase.uniqueName("t"));
        db.execute("""
                create table %1$s (id int primary key) partition by range (id);
                create table %1$s_low partition of %1$s for values from (0) to (10);
                create table %1$s_high partition of %1$s for values from (10) to (20);
                insert into %1$s values (1), (2), (11)""".formatted(table));
        api.track(table);
        var client = new SyncClient(api, "table", table, "limit", 2);
        client.sync();
        db.execute("update " + table + " set id = 12 where id = 2");
        client.sync();
        assertThat(client.ids(table)).containsExactly(1, 11, 12);

        db.execute("truncate " + table + "_high");
        client.sync();
        assertThat(client.ids(table)).containsExactly(1);
    }

    @Test
    void neverSendsAnExcludedColumn() {
        var table = db.createTable("id int primary key, secret text");
        db.insert(table, 1, "hidden");
        api.track(table, Map.of("excludeColumns", List.of("secret")));

        assertThat(new SyncClient(api, "table", table).sync())
                .hasSize(1)
                .asString()
                .doesNotContain("secret", "hidden");
    }

    @Test
    void refusesANamedTableWithoutAKeyAndReportsOneInASchema() {
        var schema = db.createSchema();
        var keyless = db.createTable(schema, "id int not null");
        var keyed = db.createTable(schema, "id int primary key");
        db.insert(keyless, 1);
        db.insert(keyed, 2);
        api.put("/v1/schemas/" + schema, "{}").ok();
        var client = new SyncClient(api, "schema", schema);

        api.get("/v1/sync", "table", keyless).assertProblem(422, "key_required");
        assertThat(client.request().ok().get("tablesWithoutKey").toString()).isEqualTo("[\"" + keyless + "\"]");
        assertThat(summary(client.sync())).containsExactly("upsert 2");

        db.execute("alter table " + keyless + " add primary key (id)");
        client.sync();
        assertThat(client.ids(keyless)).containsExactly(1);
        assertThat(client.request().ok().has("tablesWithoutKey")).isFalse();
    }

    @Test
    void answersUnavailableWhileAMigrationHoldsTheTable() {
        var table = tracked("id int primary key");
        try (var migration = db.begin()) {
            migration.execute("lock table " + table);
            api.get("/v1/sync", "table", table).assertProblem(503, "unavailable");
        }
    }

    private TableName tracked(String columns) {
        return api.track(db.createTable(columns)).table();
    }
}
