package dev.tidemark.push;

import static dev.tidemark.push.Device.OWN_ROWS;
import static dev.tidemark.push.Device.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pushes and reverts run as the application's own writes would, whatever the service's role is named and its zone is. */
class DatabaseDefaultsIT {
    @Test
    void aTriggerReachesItsOwnTablesInTheDatabasesTimeZone() {
        try (var cluster = TestCluster.start(Map.of("timezone", "America/Lima", "log_timezone", "UTC"));
                var db = cluster.createDatabase()) {
            db.execute("""
                    create role tidemark login;
                    grant create on database %1$s to tidemark;
                    alter database %1$s set timezone = 'Asia/Tokyo';
                    create table settings (greeting text);
                    insert into settings values ('hello');
                    create table log (line text);
                    create table notes (
                      id int primary key, owner text, day date default current_date, at timestamptz default now());
                    create function note() returns trigger language plpgsql as $$ begin
                      insert into log select concat_ws(' ', greeting, tg_op, current_setting('TimeZone')) from settings;
                      return null;
                    end $$;
                    create trigger note after insert or delete on notes for each row execute function note();
                    grant all on settings, log to tidemark;
                    alter table notes owner to tidemark""".formatted(db.name()));
            try (var service = ServiceProcess.start(db.as("tidemark"), Map.of("TZ", "Etc/GMT+12"))) {
                var api = service.api();
                var notes = TableName.parse("notes");
                var ann = Device.of(api, notes, OWN_ROWS);

                var pushed = ann.expect("applied", insert("'id': 1, 'owner': 'ann'"));
                assertThat(db.number("select count(*) from notes where day = (at at time zone 'Asia/Tokyo')::date"))
                        .isOne();
                api.post("/v1/transactions/" + pushed.path("version") + "/revert", null)
                        .ok();
                db.execute("alter database " + db.name() + " reset timezone");
                ann.expect("applied", insert("'id': 2, 'owner': 'ann'"));

                assertThat(db.strings("select line from log"))
                        .containsExactly(
                                "hello INSERT Asia/Tokyo", "hello DELETE Asia/Tokyo", "hello INSERT America/Lima");
                runsAsARoleOnlyOnceItIsGranted(db, api, ann);
            }
        }
    }

    private static void runsAsARoleOnlyOnceItIsGranted(TestDatabase db, TestApi api, Device ann) {
        String role = db.createRole();
        String path = "/v1/collections/" + ann.collection();
        String collection = ann.json("{'runAs': '" + role + "', 'tables': [" + OWN_ROWS + "]}");
        assertThat(api.put(path, collection).assertProblem(409, "conflict").detail())
                .contains("Grant " + role);

        db.execute("grant %1$s to tidemark; grant select, insert on notes, settings, log to %1$s".formatted(role));
        api.put(path, collection).ok();
        ann.expect("applied", insert("'id': 3, 'owner': 'ann'"));
        ann.expect("rejected", Device.with("'force': true", Device.delete(3, "")));

        db.execute("revoke " + role + " from tidemark");
        ann.expect("retry", insert("'id': 4, 'owner': 'ann'"));
    }
}
