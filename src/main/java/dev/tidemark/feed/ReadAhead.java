package dev.tidemark.feed;

import dev.tidemark.feed.Listings.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The few pages that are read before they are asked for, while their clients take in the page before. One is served only
 * to the same caller under the same catalog, and every purge and erasure makes a new catalog.
 */
final class ReadAhead {
    private static final int MAX_PAGES = 2;
    private static final Duration KEPT_FOR = Duration.ofSeconds(3);

    private record Early(long number, Object question, View view, CompletableFuture<Page> page) {
        boolean answers(@Nullable Object asked, View now) {
            return question.equals(asked)
                    && view.head().incarnation().equals(now.head().incarnation())
                    && view.coverage().equals(now.coverage());
        }

        /** A page that ends the list would hide the commits since it was read. */
        boolean isCurrent(Page read, View now) {
            return view.head().version() == now.head().version()
                    || (read.hasMore() && view.head().version() < now.head().version());
        }
    }

    private final List<Early> pages = new ArrayList<>();
    private long offered;

    /** Starts the read if there is room for its page. */
    synchronized void offer(Object question, View view, Supplier<CompletableFuture<Page>> read) {
        if (pages.size() < MAX_PAGES) {
            var early = new Early(offered++, question, view, read.get());
            pages.add(early);
            var unused = early.page().whenComplete((page, failure) -> forgetLater(early.number()));
        }
    }

    /** Empty also if the early read failed: the request's own read will tell why. */
    synchronized CompletableFuture<Optional<Page>> take(@Nullable Object question, View view) {
        for (Early early : pages) {
            if (early.answers(question, view)) {
                pages.remove(early);
                return early.page()
                        .handle((page, failure) ->
                                Optional.ofNullable(page).filter(read -> early.isCurrent(read, view)));
            }
        }
        return CompletableFuture.completedFuture(Optional.empty());
    }

    /** By number, so that the timer does not keep a served page in memory. */
    private void forgetLater(long number) {
        CompletableFuture.delayedExecutor(KEPT_FOR.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> forget(number));
    }

    private synchronized void forget(long number) {
        pages.removeIf(early -> early.number() == number);
    }
}
