package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** As on a host that limits temporary files and the length of transactions, and scales an unused database to zero. */
class StrictHostIT {
    private static TestDatabase root;
    private static String owner;
    private static String role;
    private static ServiceProcess service;
    private static TestApi api;

    @BeforeAll
    static void start() {
        root = TestCluster.shared().createDatabase();
        owner = root.createRole();
        role = root.createRole();
        root.execute("create schema tidemark authorization " + role + "; grant " + owner + " to " + role);
        root.strings("""
                select format('alter role %I set %s = %L', ?::text, name, value)
                  from (values ('temp_file_limit', '1MB'), ('transaction_timeout', '3s'), ('statement_timeout', '3s'),
                               ('idle_in_transaction_session_timeout', '3s')) limits (name, value)
                  join pg_settings using (name)""", role).forEach(root::execute);
        service = ServiceProcess.start(
                root.as(role), Map.of("TIDEMARK_SEALING_MAX_LAG", "1s", "TIDEMARK_SEALING_SLEEP_AFTER", "1s"));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test // G1, G2
    void sealsATransactionThatCannotBeSortedWithinTheLimit() {
        var t = createTable();
        String since = api.track(t).readerFromNow().token();
        root.execute("insert into " + t + " select id, repeat('x', 300) from generate_series(1, 160000) id");
        root.execute("update " + t + " set v = 'last' where id = 1");

        api.get("/v1/token").ok();
        assertThat(service.output()).contains("temp_file_limit");
        assertThat(root.string("""
                        select concat_ws(' ', count(*), count(distinct version), bool_and(op = 'U' or id = position + 1))
                          from tidemark.log, cast(convert_from(key, 'UTF8')::json ->> 'id' as int) id
                         where op in ('I', 'U') and table_id = tidemark.attached_id(?::regclass)""", t.sql())).isEqualTo("160001 2 t");
        assertThat(api.get("/v1/changes", "table", t, "since", since, "limit", 1)
                        .ok()
                        .get("gaps"))
                .isEmpty();
    }

    @Test
    void saysThatItIsIllWhileSealingStandsStillAndOutlastsTheTimeouts() {
        var t = createTable();
        var reader = api.track(t).readerFromNow();
        try (var obstacle = root.begin()) {
            obstacle.execute("lock table tidemark.commit in share mode");
            root.insert(t, 1);
            var waiting = api.getAsync("/v1/token");

            await().until(() -> api.get("/q/health/ready").status() == 503
                    && api.get("/q/health/well").status() == 503);
            api.get("/q/health/live").assertStatus(200);
            await().until(() -> root.number(
                            "select count(*) from pg_stat_activity where usename = ? and query_start < now() - interval '3.2 s'"
                                    + " and wait_event = 'relation'",
                            role)
                    > 0);
            obstacle.rollback();
            waiting.join().ok();
        }
        assertThat(reader.pollKeys()).containsExactly(1);
        await().until(() -> api.get("/q/health").status() == 200);
    }

    @Test
    void saysThatItIsIllWhileTheIntakeCannotBeRead() {
        try (var obstacle = root.begin()) {
            obstacle.execute("lock table tidemark.intake");
            // Until some transaction has finished, the sealer has no need to read the intake.
            root.execute("select pg_current_xact_id()");
            var waiting = api.getAsync("/v1/token");

            await().until(() -> api.get("/q/health/well").status() == 503);
            obstacle.rollback();
            waiting.join();
        }
        await().until(() -> api.get("/q/health").status() == 200);
    }

    @Test // G3, G7
    void closesItsConnectionsWhileNobodyReadsAndCatchesUpOnTheNextRequest() {
        var t = createTable();
        var reader = api.track(t).readerFromNow();
        var auditor = api.withNewKey(Map.of("role", "auditor"));
        auditor.get("/v1/token").ok();

        await().until(() -> sessions() == 0);
        root.insert(t, 1);
        root.execute("delete from tidemark.api_key");
        await().during(Duration.ofSeconds(2)).until(() -> {
            api.get("/q/health").assertStatus(200);
            assertThat(api.get("/q/metrics").body()).contains("tidemark_database_reachable 1");
            return sessions() == 0;
        });

        assertThat(root.number("select count(*) from tidemark.intake")).isOne();
        auditor.get("/v1/token").assertStatus(401);
        assertThat(reader.pollKeys()).containsExactly(1);
    }

    private static long sessions() {
        return root.number("select count(*) from pg_stat_activity where usename = ?", role);
    }

    private static TableName createTable() {
        var t = root.createTable("id int primary key, v text");
        root.execute("alter table " + t + " owner to " + owner);
        return t;
    }
}
