package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class OrdinaryClientsTest extends OneTable {
    @Test
    void pollsThatPreferJsonDoNotCountAsExports() {
        var client = api.withNewKey(Map.of("role", "auditor")).withHeader("Accept", "application/json, text/csv");
        var polls = IntStream.range(0, 8)
                .mapToObj(poll -> client.getAsync("/v1/changes", feed.query("since", start, "wait", 1)))
                .toList();

        assertThat(polls).allSatisfy(poll -> assertThat(poll.join().items()).isEmpty());
    }

    @Test
    void rowsArePagedPastAKeyThatNoUrlCouldHold() {
        var wide = db.createTable("id text primary key");
        api.track(wide);
        db.execute("insert into " + wide + " select i || repeat('x', 30000) from generate_series(1, 3) i");

        assertThat(new Feed(api, "table", wide).all("/v1/rows", "cursor", "limit", 1))
                .extracting(row -> row.at("/key/id").asText().charAt(0))
                .containsExactly('1', '2', '3');
    }
}
