package dev.tidemark.feed.listing;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.Listings.View;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads a client's next pages while it is still taking in the last, so that the database and the client work at the same
 * time. It reads one page at first, and batches of pages once the client has come back for that one. Reading 300,000
 * entries in pages of 1,000 takes 0.56 s with this and 1.0 s without.
 *
 * <p>A page is served only to the same caller in the same epoch, so none outlives a purge or an erasure.
 */
final class PagesAhead {
    interface Reader {
        /** Runs {@link Listing#read} on another thread. */
        CompletableFuture<?> start(Listing listing, View view, Listing.Sink sink);
    }

    /** A client that keeps up would otherwise hold one snapshot open to the end of the list. */
    static final int PAGES_PER_BATCH = 32;

    /** A client that takes pages this large is catching up, and will ask for the next. */
    private static final int FROM_BYTES = 256 << 10;

    /** A larger page holds a huge row, and reading another beside it could exhaust the heap. */
    private static final int UP_TO_BYTES = Items.MAX_BYTES + (1 << 20);

    private record Prepared(Object question, View view, CompletableFuture<Page> page) {
        boolean answers(@Nullable Object asked, View now) {
            return question.equals(asked)
                    && view.head().epoch().equals(now.head().epoch())
                    && view.coverage().equals(now.coverage());
        }

        /** A page that says "no more" was true of its own head only. After a later commit it must be read anew. */
        boolean isCurrent(Page read, View now) {
            return view.head().version() == now.head().version()
                    || (read.hasMore() && view.head().version() < now.head().version());
        }

        long bytes() {
            return page.isDone() && !page.isCompletedExceptionally()
                    ? page.join().json().length
                    : 0;
        }
    }

    private final Reader reader;
    private final long maxBytes;
    private final Deque<Prepared> waiting = new ArrayDeque<>();
    private boolean reading;
    private boolean clientCame;
    private long usedNanos;

    /** Where to go on, if reading has paused for lack of room. */
    private @Nullable Listing paused;

    /** @param maxBytes for all pages together, which the last item of the last may exceed */
    PagesAhead(Reader reader, long maxBytes) {
        this.reader = reader;
        this.maxBytes = maxBytes;
    }

    static boolean shouldFollow(Page page) {
        return page.hasMore() && page.json().length >= FROM_BYTES && page.json().length <= UP_TO_BYTES;
    }

    /** Starts a batch where the listing stands, which must have a question. */
    synchronized void read(Listing from, View view) {
        paused = null;
        var batch = new Batch(from.copy(), view);
        batch.expect();
        var unused = reader.start(batch.listing, view, batch).whenComplete((done, failure) -> batch.end());
    }

    /** Null if the next page is not the one asked for. */
    synchronized @Nullable CompletableFuture<Optional<Page>> take(@Nullable Object question, View view) {
        Prepared prepared = waiting.peek();
        if (prepared == null || !prepared.answers(question, view)) {
            return null;
        }
        waiting.remove();
        clientCame = true;
        usedNanos = System.nanoTime();
        if (paused != null && heldBytes() <= maxBytes / 4) {
            read(paused, view);
        }
        return prepared.page()
                .handle((page, failure) -> Optional.ofNullable(page).filter(read -> prepared.isCurrent(read, view)));
    }

    synchronized boolean isSpent() {
        return !reading && waiting.isEmpty();
    }

    synchronized Duration idleFor() {
        return Duration.ofNanos(reading ? 0 : System.nanoTime() - usedNanos);
    }

    private long heldBytes() {
        return waiting.stream().mapToLong(Prepared::bytes).sum();
    }

    private final class Batch implements Listing.Sink {
        private final Listing listing;
        private final View view;
        private @Nullable CompletableFuture<Page> expected;
        private long room;
        private int count;

        Batch(Listing listing, View view) {
            this.listing = listing;
            this.view = view;
        }

        @Override
        public long room() {
            return room;
        }

        /** Queues the next page in the same step. Otherwise a quick client would find none, and read it a second time. */
        @Override
        public void accept(Items items) {
            Page page = items.toPage();
            synchronized (PagesAhead.this) {
                Objects.requireNonNull(expected).complete(page);
                stop();
                if (!shouldFollow(page)) {
                    return;
                }
                if (!clientCame || heldBytes() > maxBytes / 2) {
                    paused = listing;
                } else if (++count < PAGES_PER_BATCH) {
                    expect();
                } else {
                    read(listing, view);
                }
            }
        }

        void expect() {
            reading = true;
            room = maxBytes - heldBytes();
            expected = new CompletableFuture<>();
            waiting.add(new Prepared(Objects.requireNonNull(listing.question()), view, expected));
        }

        /** If the read failed, a page is still queued. Cancelling it makes its client read it for itself. */
        void end() {
            synchronized (PagesAhead.this) {
                if (expected != null) {
                    expected.cancel(false);
                    stop();
                }
            }
        }

        private void stop() {
            reading = false;
            room = 0;
            expected = null;
            usedNanos = System.nanoTime();
        }
    }
}
