package dev.tidemark.feed.listing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.OneTable;
import dev.tidemark.feed.changes.Changes;
import dev.tidemark.feed.listing.Listings.View;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Batches run here only when the test says so, on the real log. */
@QuarkusTest
class PagesAheadTest extends OneTable {
    private static final int LIMIT = 40;

    /** Room for 13 pages of these rows, of which 7 fill a batch. */
    private static final long MAX_BYTES = 4 << 20;

    @Inject
    Sealer sealer;

    @Inject
    LogStore log;

    @Inject
    Changes changes;

    private final Queue<Runnable> batches = new ArrayDeque<>();
    private final PagesAhead early = new PagesAhead(this::queue, MAX_BYTES);
    private int pagesRead;
    private Runnable afterPage = () -> {};

    @Test // G1
    void batchesGiveThePagesThatSingleReadsGive() {
        for (int step = 0; step < 6; step++) {
            insert(step * 130 + 1, step * 130 + 130);
            write("update % set v = null where mod(id, 9) = 0");
        }
        View view = view();
        Listing single = listing(Op.INSERT);
        early.read(single, view);

        Page page;
        do {
            var taken = take(single, view);
            runBatches();
            page = log.snapshot(connection -> single.next(
                            connection, History.of(connection, view.head()), view.coverage(), Items.MAX_BYTES))
                    .toPage();
            assertThat(taken.getNow(Optional.empty()).orElseThrow().json()).isEqualTo(page.json());
        } while (page.hasMore());
        assertThat(pagesRead).isEqualTo(20);
        assertThat(early.isSpent()).isTrue();
    }

    @Test
    void readsOnePageUntilTheClientComesAndThenHalfItsRoom() {
        insert(1, 12 * LIMIT);
        View view = view();
        early.read(listing(), view);
        runBatches();
        assertThat(pagesRead).isEqualTo(1);

        assertThat(take(listing(), view)).isCompleted();
        assertThat(batches).hasSize(1);
        runBatches();
        assertThat(pagesRead).isEqualTo(1 + 7);
    }

    @Test
    void aClientThatKeepsUpDoesNotHoldOneSnapshotOpen() {
        insert(1, (PagesAhead.PAGES_PER_BATCH + 1) * LIMIT);
        View view = view();
        Listing client = listing();
        early.read(client, view);
        var asked = new ArrayDeque<>(List.of(take(client, view)));
        afterPage = () -> {
            client.skip(asked.remove().getNow(Optional.empty()).orElseThrow());
            asked.add(take(client, view));
        };

        batches.remove().run();

        assertThat(pagesRead).isEqualTo(PagesAhead.PAGES_PER_BATCH);
        assertThat(batches).hasSize(1);
    }

    @Test
    void aFailedBatchLeavesThePageToTheRequest() {
        insert(1, 3 * LIMIT);
        View view = view();
        Listing client = listing();
        early.read(client, view);
        var first = take(client, view);
        afterPage = () -> {
            throw new IllegalStateException("The connection broke.");
        };
        runBatches();

        client.skip(first.join().orElseThrow());
        assertThat(take(client, view)).isCompletedWithValue(Optional.empty());
        assertThat(early.isSpent()).isTrue();
    }

    @Test // G4, G7
    void noPageOutlivesAFailoverAGrantOrAnErasure() {
        insert(1, 3 * LIMIT);
        View view = view();
        Head head = view.head();
        Object question = listing().question();
        early.read(listing(), view);
        runBatches();

        var promoted = new Head(head.version(), head.committedAt(), head.checkedAt(), "other", head.catalog());
        assertThat(early.take(question, new View(promoted, view.coverage()))).isNull();
        assertThat(early.take(question, view(head, granted("other", "public")))).isNull();
        api.post("/v1/erasures", Map.of("table", table, "key", Map.of("id", 1), "columns", List.of("v")))
                .ok();
        assertThat(early.take(question, view())).isNull();
        assertThat(early.take(question, view)).isNotNull();
    }

    private void insert(int firstId, int lastId) {
        write("insert into % select id, repeat('x', 7500) from generate_series(" + firstId + ", " + lastId + ") id");
    }

    private Listing listing(Op... ops) {
        var range = new RangeParameters(start, null, null, null, false);
        var filters = new FilterParameters(List.of(ops), null, null, null);
        return changes.listing(ChangeQuery.changes(range, null, filters, Order.ASC), LIMIT);
    }

    private View view() {
        return view(sealer.awaitFresh(), granted("public"));
    }

    private static Caller granted(String... schemas) {
        return new Caller("reader", Role.AUDITOR, null, Set.of(), Set.of(schemas), 0, Map.of(), null, null);
    }

    private View view(Head head, Caller caller) {
        return new View(head, Coverage.tables(List.of(table), head.catalog(), caller));
    }

    private CompletableFuture<Optional<Page>> take(Listing client, View view) {
        return Objects.requireNonNull(early.take(client.question(), view));
    }

    private void runBatches() {
        while (!batches.isEmpty()) {
            batches.remove().run();
        }
    }

    private CompletableFuture<?> queue(Listing listing, View view, Listing.Sink sink) {
        var watched = new Listing.Sink() {
            @Override
            public long room() {
                return sink.room();
            }

            @Override
            public void accept(Items page) {
                sink.accept(page);
                pagesRead++;
                afterPage.run();
            }
        };
        return CompletableFuture.supplyAsync(
                () -> log.snapshot(connection -> {
                    listing.read(connection, History.of(connection, view.head()), view.coverage(), watched);
                    return watched;
                }),
                batches::add);
    }
}
