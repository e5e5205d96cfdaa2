package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** However many long searches are asked for, changes are sealed and devices sync. */
@QuarkusTest
class LongSearchesTest {
    /** More than the service has connections. */
    private static final int SEARCHES = 80;

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void searchesThatDoNotEndLeaveSyncAndTheSealerAlone() {
        var table = db.createTable("id int primary key, v text");
        var reader = api.track(table).readerFromNow();
        var device = new SyncClient(api, "table", table);
        device.sync();
        List<CompletableFuture<TestResponse>> searches;

        // A search reads the summaries first, so behind this lock it holds all that a long one would.
        try (var slow = db.begin()) {
            slow.execute("lock table tidemark.search_summary");
            searches = IntStream.range(0, SEARCHES)
                    .mapToObj(n -> api.getAsync(
                            n % 2 == 0 ? "/v1/changes" : "/v1/transactions", "table", table, "search", "needle"))
                    .toList();
            await().until(() ->
                    searches.stream().filter(CompletableFuture::isDone).count() >= SEARCHES / 2);

            db.insert(table, 1, "needle");
            assertThat(reader.poll()).hasSize(1);
            device.sync();
            assertThat(device.ids(table)).containsExactly(1);
            assertThat(searches).anyMatch(search -> !search.isDone());
            assertThat(
                            db.number(
                                    "select count(*) from pg_locks where relation = 'tidemark.search_summary'::regclass and not granted"))
                    .isLessThanOrEqualTo(4);
            slow.rollback();
        }

        assertThat(searches).map(search -> search.join().status()).containsOnly(200, 503);
    }

    @Test
    void aSearchThatFollowsTheLogTakesALargeTransactionInSmallPages() {
        var table = db.createTable("id int primary key, v text");
        String head = api.track(table).readerFromNow().token();
        db.execute("insert into " + table + " select i, repeat('x', 1000000) from generate_series(1, 20) i");

        var page = api.get("/v1/changes", "table", table, "since", head, "search", "needle")
                .ok();

        assertThat(page.get("items")).isEmpty();
        assertThat(page.get("hasMore").asBoolean()).isTrue();
        api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);
    }
}
