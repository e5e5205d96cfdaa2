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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class DeltaTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private TableName table;
    private SyncClient client;

    @BeforeEach
    void syncThreeRows() {
        table = db.createTable("id int primary key, v text");
        run("insert into %s values (1, 'a'), (2, 'b'), (3, 'c')");
        api.track(table);
        client = new SyncClient(api, "table", table);
        client.sync();
    }

    @Test
    void collapsesChangesPerKey() {
        run("update %s set v = 'x' where id = 1");
        run("update %s set v = 'y' where id in (1, 2)");
        run("delete from %s where id = 2");

        assertThat(summary(client.sync())).containsExactly("upsert 1", "delete 2");
        assertEqualsTable();
    }

    @Test // G3
    void deliversASlowTransactionAfterALaterOne() {
        try (var slow = db.begin()) {
            slow.insert(table, 4);
            db.insert(table, 5);
            assertThat(summary(client.sync())).containsExactly("upsert 5");
            slow.commit();
        }
        assertThat(summary(client.sync())).containsExactly("upsert 4");
    }

    @Test // G2
    void leavesNoOldKeyBehindWhenKeysChange() {
        run("update %s set id = id + 100");

        client.sync("limit", 1);

        assertThat(client.ids(table)).containsExactly(101, 102, 103);
    }

    @Test // G2
    void keepsOnlyWhatFollowedATruncate() {
        run("begin; insert into %1$s values (4); truncate %1$s; insert into %1$s values (5); commit");

        assertThat(summary(client.sync("limit", 1))).containsExactly("clear " + table, "upsert 5");
    }

    @Test // G2
    void endsOnlyAtACommitAndGetsThereUnderSteadyWrites() {
        var other = api.track(db.createTable("id int primary key, v text")).table();
        run("insert into " + other + " table %s");
        var both = new SyncClient(api, "table", table, "table", other, "limit", 3);

        int ends = 0;
        for (int round = 0; round < 150 && ends < 2; round++) {
            // Four changes arrive for every three that the client takes.
            run("begin; update %s set v = '" + round + "' where id < 3; update " + other + " set v = '" + round
                    + "' where id < 3; commit");
            both.page();
            if (!both.hasMore()) {
                ends++;
                assertThat(both.rows(table)).hasSize(3).isEqualTo(both.rows(other));
            }
        }

        assertThat(ends).isEqualTo(2);
    }

    @Test
    void reportsTheVersionOfTheCommitThatTheClientHolds() {
        var reader = api.readerFromNow("table", table);
        db.insert(table, 4);
        long committed = reader.poll().get(0).get("version").asLong();

        client.sync();

        assertThat(client.version()).isGreaterThanOrEqualTo(committed);
    }

    @Test
    void sendsCurrentRowsForATableThatLogsOnlyKeys() {
        api.track(table, Map.of("capture", "keys"));
        client.sync();
        run("update %1$s set v = 'new' where id = 1; delete from %1$s where id = 2; insert into %1$s values (4, 'd')");

        assertThat(summary(client.sync())).containsExactly("upsert 1", "delete 2", "upsert 4");
        assertEqualsTable();
    }

    @Test
    void boundsCurrentRowsInBytes() {
        api.track(table, Map.of("capture", "keys"));
        client.sync();
        run("update %s set v = repeat('x', 6000000)");

        assertThat(client.page()).hasSizeBetween(1, 2);
        client.sync();
        assertThat(client.rows(table))
                .hasSize(3)
                .allMatch(row -> row.get("v").asText().length() == 6_000_000);
    }

    @Test
    void sendsTheCurrentRowInPlaceOfAnErasedEntry() {
        run("update %s set v = 'kept' where id = 1");
        erase(1, List.of("v"));

        client.sync();

        assertEqualsTable();
    }

    @Test // G4
    void refusesATokenFromBeforeTheHorizonButNotOneOfAQuietTable() {
        api.track(table, Map.of("retention", "PT0.001S"));
        var upToDate = new SyncClient(api, "table", table);
        db.insert(table, 4);
        upToDate.sync();

        api.post("/v1/retention/run", null).ok();

        client.request().assertProblem(410, "token_expired");
        assertThat(upToDate.sync()).isEmpty();
        assertThat(new SyncClient(api, "table", table).sync()).hasSize(4);
    }

    @Test
    void refusesTokensOfOtherScopesAndCalls() {
        var other = api.track(db.createTable("id int primary key")).table();
        var changesToken = api.readerFromNow("table", table).token();

        api.get("/v1/sync", "table", other, "since", client.token()).assertProblem(400, "token_scope_mismatch");
        api.get("/v1/sync", "table", table, "since", changesToken).assertProblem(400, "invalid_token");
        api.get("/v1/sync", "table", table, "since", "nonsense").assertProblem(400, "invalid_token");
        api.get("/v1/sync", "table", table, "limit", 0).assertProblem(400, "invalid_request");
    }

    private void erase(int id, List<String> columns) {
        api.post("/v1/erasures", Map.of("table", table.toString(), "key", Map.of("id", id), "columns", columns))
                .ok();
    }

    private void run(String sql) {
        db.execute(sql.formatted(table));
    }

    private void assertEqualsTable() {
        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }
}
