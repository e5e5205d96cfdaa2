package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.SystemPostgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpAndRestoreIT {
    private static final String APPLICATION = """
            create type mood as enum ('ok'); create table t (gone int, id int primary key, secret text, m mood);
            alter table t drop gone; alter table t add filled int default 7;
            create table p (id int primary key) partition by range (id); create table p1 partition of p default""";

    @Test // G1, G4
    void aRestoredDatabaseKeepsItsHistoryAndRefusesTokensFromTheFutureItLost(@TempDir Path scratch) throws Exception {
        String dump = scratch.resolve("dump").toString();
        String beforeDump;
        String lost;
        SyncClient holdsLostTable;
        try (var cluster = SystemPostgres.create(scratch, Map.of());
                var db = cluster.database()) {
            db.execute(APPLICATION);
            try (var service = ServiceProcess.start(db)) {
                service.api()
                        .put("/v1/schemas/public", Map.of("excludeColumns", List.of("secret")))
                        .ok();
                beforeDump = service.api().readerFromNow().token();
                db.execute("insert into t values (1, 'hunter1', 'ok')");
                service.api().readerFromNow();
                try (var sealerHeld = db.begin()) {
                    sealerHeld.execute("lock table tidemark.round_lock in exclusive mode");
                    db.execute("insert into t values (2, 'hunter2', 'ok')");
                    cluster.client("pg_dump", "--format=custom", "--file=" + dump);
                }
                db.execute("insert into t values (100)");
                lost = service.api().readerFromNow().token();
                db.execute("create table later (id int primary key)");
                holdsLostTable = new SyncClient(service.api(), "schema", "public");
                holdsLostTable.sync();
            }
        }

        try (var cluster = SystemPostgres.create(scratch, Map.of());
                var db = cluster.database()) {
            cluster.client("pg_restore", "--exit-on-error", dump);
            db.execute("insert into t values (3, 'hunter3', 'ok'); insert into p values (4)");
            db.execute("alter table t rename secret to hidden; insert into t values (5, 'hunter5', 'ok')");
            try (var service = ServiceProcess.start(db)) {
                var entries =
                        service.api().get("/v1/changes", "since", beforeDump).items();
                assertThat(Mirror.ops(entries))
                        .containsExactly("insert", "insert", "insert", "insert", "ddl", "insert");
                assertThat(entries.get(5).get("after")).hasToString("{\"id\":5,\"m\":\"ok\",\"filled\":7}");
                assertThat(entries.toString()).doesNotContain("hunter");
                service.api().get("/v1/changes", "since", lost).assertProblem(410, "token_diverged");

                // Once the log has passed the device's version, only that commit's time tells the histories apart.
                for (int id = 0; id < holdsLostTable.version(); id++) {
                    db.execute("insert into p values (?)", 1000 + id);
                }
                holdsLostTable.through(service.api()).request().assertProblem(410, "token_diverged");
            }
        }
    }

    @Test
    void droppingOurSchemaLeavesTheDatabaseAsItWas(@TempDir Path scratch) throws Exception {
        try (var cluster = SystemPostgres.create(scratch, Map.of());
                var db = cluster.database()) {
            db.execute(APPLICATION);
            String before = schemaDump(cluster);
            try (var service = ServiceProcess.start(db)) {
                assertThat(schemaDump(cluster, "--exclude-schema=tidemark"))
                        .as("with nothing tracked")
                        .isEqualTo(before);
                service.api().put("/v1/schemas/public", Map.of()).ok();
                db.execute("insert into t values (1)");
                assertThat(schemaDump(cluster)).contains("CREATE EVENT TRIGGER");
            }
            db.execute("drop schema tidemark cascade");
            assertThat(schemaDump(cluster)).isEqualTo(before);
        }
    }

    /** Without the psql commands, which hold a random key. */
    private static String schemaDump(SystemPostgres cluster, String... options) {
        var arguments = new ArrayList<>(List.of(options));
        arguments.add("--schema-only");
        return cluster.client("pg_dump", arguments.toArray()).replaceAll("(?m)^\\\\.*", "");
    }
}
