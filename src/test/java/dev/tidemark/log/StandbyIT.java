package dev.tidemark.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.SystemPostgres;
import dev.tidemark.testing.TestApi;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StandbyIT {
    private TestApi api;
    private Feed feed;

    @Test // G3, G4
    void readsGoToAStandbyOnlyWhileItCanAnswerInFull(@TempDir Path scratch) throws IOException {
        try (var primary = SystemPostgres.create(scratch, Map.of());
                var standby = primary.copy(true).start();
                var db = primary.database();
                var replica = standby.database();
                var service = ServiceProcess.start(db, Map.of("TIDEMARK_READ_DATABASE_URL", replica.url()))) {
            api = service.api();
            var table = db.createTable("id int primary key");
            api.track(table);
            feed = new Feed(api, "table", table);
            db.insert(table, 1);
            await().until(() -> standbyAnswers(1));
            await().until(() -> standbyLoads(table, 1));

            replica.execute("select pg_wal_replay_pause()");
            await().until(() ->
                    replica.string("select pg_get_wal_replay_pause_state()").equals("paused"));
            db.insert(table, 2);
            assertThat(standbyAnswers(2)).as("behind").isFalse();
            assertThat(standbyLoads(table, 2)).as("behind").isFalse();
            replica.execute("select pg_wal_replay_resume()");
            await().until(() -> standbyAnswers(2));

            standby.close();
            replica.close();
            assertThat(standbyAnswers(2)).as("down").isFalse();
            standby.start();
            await().atMost(Duration.ofMinutes(1)).until(() -> standbyAnswers(2));

            standby.promote();
            assertThat(standbyAnswers(2)).as("promoted").isFalse();
        }
    }

    /** Whichever server answers, the answer must be whole. */
    private boolean standbyAnswers(int rows) {
        double before = standbyReads();
        assertThat(feed.changes("op", "insert")).hasSize(rows);
        assertThat(feed.netChanges()).hasSize(rows);
        return standbyReads() == before + 2;
    }

    private boolean standbyLoads(TableName table, int rows) {
        double before = standbyReads();
        var client = new SyncClient(api, "table", table);
        client.sync();
        assertThat(client.ids(table)).hasSize(rows);
        return standbyReads() > before;
    }

    private double standbyReads() {
        return api.get("/q/metrics")
                .assertStatus(200)
                .body()
                .lines()
                .filter(line -> line.startsWith("tidemark_standby_reads_total{server=\"standby\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
