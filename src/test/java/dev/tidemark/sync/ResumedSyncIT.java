package dev.tidemark.sync;

import static dev.tidemark.testing.SyncClient.rowsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestCluster;
import org.junit.jupiter.api.Test;

/** It moves commit times ahead, and so needs a database of its own. */
class ResumedSyncIT {
    @Test // G3
    void aCatchUpThatIsResumedAfterABreakCoversWhatWasCommittedMeanwhile() {
        try (var db = TestCluster.shared().createDatabase();
                var service = ServiceProcess.start(db)) {
            var table =
                    service.api().track(db.createTable("id serial primary key")).table();
            var client = new SyncClient(service.api(), "table", table);
            client.sync();
            String insert = "insert into " + table + " select from generate_series(1, 3)";
            for (int pull = 0; pull < 2; pull++) {
                db.execute(insert);
                client.page("limit", 2);
            }
            assertThat(client.hasMore()).isTrue();

            db.execute("update tidemark.time_floor set at = now() + interval '2 minutes'");
            db.execute(insert);
            client.sync();

            assertThat(client.rows(table)).isEqualTo(rowsOf(db, "table " + table));
        }
    }
}
