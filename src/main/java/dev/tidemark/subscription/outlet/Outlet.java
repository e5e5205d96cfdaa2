package dev.tidemark.subscription.outlet;

import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.subscription.batch.Batch;
import java.util.concurrent.CompletableFuture;

/** Where a subscription's pages go, one at a time. */
public interface Outlet extends AutoCloseable {
    /** The pages that suit it. */
    PageSize pageSize();

    /** Completes once the receiver has all of the page, or fails with a {@link DeliveryFailure}, within a minute. */
    CompletableFuture<?> send(Batch batch);

    /** Abandons what is being sent. */
    @Override
    void close();
}
