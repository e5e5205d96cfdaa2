package dev.tidemark.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
class LogSizeTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void theRoomThatAPurgeFreesCountsForNoOtherTable() {
        var kept = db.createTable("id int primary key");
        var purged = db.createTable("id int primary key, note text");
        api.track(kept);
        api.track(purged);
        db.execute("insert into " + kept + " select generate_series(1, 9)");
        db.execute("insert into " + purged + " select n, repeat('x', 500) from generate_series(1, 4000) n");
        assertThat(bytesPerEntry(purged)).isBetween(300L, 1000L);

        api.delete("/v1/tables/" + purged, "purge", true).assertStatus(204);

        assertThat(bytesPerEntry(kept)).isBetween(200L, 300L);
    }

    private long bytesPerEntry(TableName table) {
        var size = api.get("/v1/tables/" + table).ok().get("size");
        return size.get("bytes").asLong() / size.get("entries").asLong();
    }
}
