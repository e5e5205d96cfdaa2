package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SystemPostgres;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service in databases that others run. */
class GoodGuestIT {
    @Test
    void theManualsGrantsWorkForAnAdminWhoIsNoSuperuser() throws IOException {
        try (var root = TestCluster.shared().createDatabase()) {
            String admin = root.createRole();
            String login = TestDatabase.uniqueName("r");
            root.execute("alter role %1$s createrole; alter database %2$s owner to %1$s".formatted(admin, root.name()));
            var db = root.as(admin);
            db.execute("create table orders (id int primary key)");

            db.execute(manualsGrants()
                    .replaceAll("\\btidemark\\b", login)
                    .replace("app_owner", TestDatabase.uniqueName("r"))
                    .replace("shop", root.name()));

            try (var service = ServiceProcess.start(root.as(login))) {
                var reader = service.api().track(TableName.parse("orders")).readerFromNow();
                db.execute("insert into orders values (1); alter table orders add note text");
                assertThat(reader.poll())
                        .extracting(entry -> entry.get("op").asText())
                        .containsExactly("insert", "ddl");
                assertThat(service.output()).contains("select tidemark.grant_backup(");
            }
        }
    }

    @Test // G1
    void aCloneThatIsFedByLogicalReplicationLogsEachChangeOnce(@TempDir Path scratch) throws IOException {
        try (var blueServer = SystemPostgres.create(scratch, Map.of());
                var blue = blueServer.database()) {
            blue.execute("alter system set wal_level = logical");
            blue.close();
            blueServer.close();
            blueServer.start();
            blue.execute("create table t (id int primary key); create table emptied (id int primary key)");

            try (var service = ServiceProcess.start(blue)) {
                service.api().put("/v1/schemas/public", Map.of()).ok();
                String start = service.api().readerFromNow().token();
                blue.execute("create publication everything for all tables");
                blue.execute("select pg_create_logical_replication_slot('green', 'pgoutput')");
                blue.insert(TableName.parse("t"), 1);

                try (var greenServer = blueServer.copy(true).start();
                        var green = greenServer.database()) {
                    greenServer.promote();
                    subscribe(green, blue);
                    blue.execute("set local tidemark.actor = 'blue'; insert into t values (2); truncate emptied");
                    String issuedByBlue = service.api().readerFromNow().token();
                    service.stop();
                    blue.execute("insert into t values (3)");
                    await().until(() -> green.number("select count(*) from t") == 3);
                    // The subscription is still there, and a session of its own must not be mistaken for it.
                    copySequences(blue, green);
                    green.execute("set local session_replication_role = replica; insert into t values (4)");
                    green.execute("drop subscription green");

                    try (var successor = ServiceProcess.start(green)) {
                        var api = successor.api();
                        assertThat(api.get("/v1/changes", "since", start).items())
                                .extracting(entry -> entry.get("op").asText()
                                        + entry.at("/key/id").asText() + " "
                                        + entry.get("actor").asText())
                                .containsExactly(
                                        "insert1 null",
                                        "insert2 blue",
                                        "truncate blue",
                                        "insert3 null",
                                        "insert4 null");
                        assertThat(api.get("/v1/changes", "since", issuedByBlue).items())
                                .hasSize(2);
                        assertThat(api.post("/v1/integrity/verify", null)
                                        .ok()
                                        .get("intact")
                                        .asBoolean())
                                .isTrue();
                    }
                    String backup = green.createRole();
                    green.execute("grant select on t, emptied to " + backup);
                    green.execute("select tidemark.grant_backup(?::regrole)", backup);
                    assertThat(greenServer.client("pg_dump", "--role=" + backup))
                            .contains("COPY tidemark.log");
                }
            }
        }
    }

    /** From the point where the clone stopped following as a standby. */
    private static void subscribe(TestDatabase green, TestDatabase blue) {
        green.execute("create subscription green connection '" + blue.url()
                + "' publication everything with (create_slot = false, copy_data = false, enabled = false)");
        green.execute(
                "select pg_replication_origin_advance(roname, pg_last_wal_replay_lsn()) from pg_replication_origin");
        green.execute("alter subscription green enable");
    }

    /** Logical replication carries no sequences, so every cut-over has this step. */
    private static void copySequences(TestDatabase from, TestDatabase to) {
        from.strings("""
                select format('select setval(%L, %s)', format('%I.%I', schemaname, sequencename), last_value)
                  from pg_sequences where last_value is not null""").forEach(to::execute);
    }

    private static String manualsGrants() throws IOException {
        return Pattern.compile("(?s)## Managed PostgreSQL.*?```sql\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/configuration.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
