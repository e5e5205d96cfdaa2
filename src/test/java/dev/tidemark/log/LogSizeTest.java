package dev.tidemark.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
        assertThat(size(purged).get("bytes").asLong()).isBetween(4000 * 300L, 4000 * 2000L);

        api.delete("/v1/tables/" + purged, "purge", true).assertStatus(204);

        assertThat(size(kept).get("bytes").asLong() / size(kept).get("entries").asLong())
                .isBetween(200L, 300L);
    }

    private JsonNode size(TableName table) {
        return api.get("/v1/tables/" + table).ok().get("size");
    }
}
