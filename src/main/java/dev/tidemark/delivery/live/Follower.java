package dev.tidemark.delivery.live;

import dev.tidemark.delivery.page.Page;
import java.util.concurrent.CompletableFuture;

/**
 * One client's way through a feed, for {@link Delivery}. The methods are called one at a time on the request's event
 * loop, so they must not block. Their futures may complete on any thread.
 */
public interface Follower {
    /** The page after the one before. The first must come from a fresh head. */
    CompletableFuture<Page> next();

    /** Completes when there may be something after the last page. It is cancelled if the wait ends first. */
    CompletableFuture<?> changed();
}
