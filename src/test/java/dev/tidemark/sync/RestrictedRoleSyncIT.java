package dev.tidemark.sync;

import static dev.tidemark.testing.SyncClient.rowsOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged service in a 256 MB heap, as a role that is no superuser and has no event triggers. */
class RestrictedRoleSyncIT {
    private static TestDatabase db;
    private static String role;
    private static ServiceProcess service;
    private static TestApi api;

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        role = db.createRole();
        db.execute("grant create on database " + db.name() + " to " + role);
        service = ServiceProcess.start(db.as(role));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        db.close();
    }

    @Test // G4: never a short first sync.
    void saysSoWhenRowLevelSecurityWouldHideRows() {
        var table = tracked("id int primary key");
        db.insert(table, 1);
        db.execute("alter table %1$s enable row level security, force row level security".formatted(table));

        assertThat(api.get("/v1/sync", "table", table)
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("Row-level security", table.toString());
    }

    @Test
    void saysSoWhenItMayNotReadATable() {
        var table = tracked("id int primary key");
        db.execute("revoke select on " + table + " from " + role);

        assertThat(api.get("/v1/sync", "table", table)
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("SELECT", table.toString());
    }

    @Test
    void followsMigrationsThatItLearnsOfFromTheCatalogs() {
        var table = tracked("id int primary key, v text");
        db.execute("insert into " + table + " values (1, 'a'), (2, 'b')");
        var client = new SyncClient(api, "table", table, "limit", 1);
        client.page();

        db.execute("alter table %1$s rename v to w; alter table %1$s add n int default 7".formatted(table));
        client.sync();

        assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
    }

    @Test
    void loadsAndFollowsMoreHugeRowsThanItsHeapHolds() {
        var table = db.createTable("id int primary key, flag bool, body text");
        db.execute(
                "insert into " + table
                        + " select n, false, repeat('x', case when n > 100 then 20000000 else 1 end) from generate_series(1, 114) n");
        track(table);
        var client = new SyncClient(api, "table", table);

        assertThat(countItems(client)).isEqualTo(114);
        db.execute("update " + table + " set flag = true where id in (101, 102)");
        assertThat(countItems(client)).isEqualTo(2);
    }

    @Test // G4
    void refusesATokenWhoseCommitARestoreReplaced() {
        var table = tracked("id int primary key");
        db.insert(table, 1);
        var client = new SyncClient(api, "table", table);
        client.sync();

        // After a restore, the same version belongs to a commit with another time.
        db.execute(
                "update tidemark.commit set committed_at = committed_at + '1 microsecond' where version = ?",
                client.version());
        tracked("id int primary key");

        client.request().assertProblem(410, "token_diverged");
    }

    /** Keeps no rows, which would not fit this process's heap either. */
    private static int countItems(SyncClient client) {
        int count = 0;
        do {
            var page = client.request().ok();
            count += page.get("items").size();
            ((ArrayNode) page.get("items")).removeAll();
            client.apply(page);
        } while (client.hasMore());
        return count;
    }

    private static TableName tracked(String columns) {
        return track(db.createTable(columns));
    }

    private static TableName track(TableName table) {
        db.execute("alter table " + table + " owner to " + role);
        return api.track(table).table();
    }
}
