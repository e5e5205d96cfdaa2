package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G1 and G5 while the service is down. */
class StoppedServiceIT {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesEachEntryTheColumnsOfItsMoment(boolean eventTriggers) {
        try (var db = TestCluster.shared().createDatabase()) {
            db.execute("create table t (id int primary key, v text); create table held (id int primary key)");
            String token;
            try (var service = ServiceProcess.start(db)) {
                service.api().track(TableName.parse("held"));
                service.api().track(TableName.parse("t"));
                db.execute(eventTriggers ? "select" : "select tidemark.remove_event_triggers()");
                token = service.api().readerFromNow().token();
                service.kill();
            }
            db.execute("""
                    begin;
                    insert into t values (1, '10');
                    alter table t add n int; insert into t values (2, '20', 2);
                    alter table t rename v to w; insert into t values (3, '30', 3);
                    alter table t alter w type int using w::int; insert into t values (4, 40, 4);
                    alter table t drop n; alter table t add b bool; insert into t values (5, 50, true);
                    alter table t rename to u; insert into u values (6, 60, false);
                    commit""");

            // A start must need no lock on a user's table.
            try (var migration = db.begin()) {
                migration.execute("lock table u, held");
                try (var service = ServiceProcess.start(db)) {
                    assertThat(service.api()
                                    .get("/v1/changes", "since", token, "op", "insert")
                                    .items())
                            .extracting(entry -> entry.get("table").asText() + entry.get("after"))
                            .containsExactly(
                                    "public.t{\"id\":1,\"v\":\"10\"}",
                                    "public.t{\"id\":2,\"v\":\"20\",\"n\":2}",
                                    "public.t{\"id\":3,\"w\":\"30\",\"n\":3}",
                                    "public.t{\"id\":4,\"w\":40,\"n\":4}",
                                    "public.t{\"id\":5,\"w\":50,\"b\":true}",
                                    "public.u{\"id\":6,\"w\":60,\"b\":false}");
                    assertThat(service.api().get("/v1/ddl", "since", token).items())
                            .hasSize(eventTriggers ? 6 : 5);
                }
            }
        }
    }
}
