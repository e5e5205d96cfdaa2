package dev.tidemark.feed.listing;

import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.Listings.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The few clients whose pages are read before they ask for them, while they take in the pages before. */
final class ReadAhead {
    private static final int MAX_CLIENTS = 2;
    private static final Duration KEPT_FOR = Duration.ofSeconds(3);

    private final List<PagesAhead> clients = new ArrayList<>();

    /** Starts reading if there is room for another client. */
    synchronized void offer(Listing listing, View view, PagesAhead.Reader reader, long maxBytes) {
        clients.removeIf(PagesAhead::isSpent);
        if (clients.size() < MAX_CLIENTS && listing.question() != null) {
            var pages = new PagesAhead(reader, maxBytes);
            pages.read(listing, view);
            clients.add(pages);
            forgetWhenIdle(pages);
        }
    }

    /** Empty also if the early read failed: the request's own read will tell why. */
    synchronized CompletableFuture<Optional<Page>> take(@Nullable Object question, View view) {
        for (PagesAhead pages : clients) {
            var page = pages.take(question, view);
            if (page != null) {
                return page;
            }
        }
        return CompletableFuture.completedFuture(Optional.empty());
    }

    private synchronized void forgetWhenIdle(PagesAhead pages) {
        long nanosLeft = KEPT_FOR.minus(pages.idleFor()).toNanos();
        if (nanosLeft <= 0) {
            clients.remove(pages);
        } else {
            CompletableFuture.delayedExecutor(nanosLeft, TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> forgetWhenIdle(pages));
        }
    }
}
