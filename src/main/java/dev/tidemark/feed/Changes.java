package dev.tidemark.feed;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.Sealer;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.feed.Listings.View;
import dev.tidemark.log.LogStore;
import dev.tidemark.log.Mark;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads changes by the cheapest route: no read at all at the head, memory near it, and the log otherwise. */
@Singleton
class Changes {
    /** A client that is further behind would not find its start in memory, so the tail is not read on its account. */
    private static final int NEAR_VERSIONS = 1000;

    private final Sealer sealer;
    private final LogStore log;
    private final Shapes shapes;
    private final Listings listings;
    private final RecentEntries recent;
    private final Waiters waiters;

    Changes(Sealer sealer, LogStore log, Shapes shapes, Listings listings, RecentEntries recent, Waiters waiters) {
        this.sealer = sealer;
        this.log = log;
        this.shapes = shapes;
        this.listings = listings;
        this.recent = recent;
        this.waiters = waiters;
    }

    ChangeListing listing(ChangeQuery query, int limit) {
        return new ChangeListing(log, shapes, query, limit);
    }

    /** For a query in ascending order. */
    Follower follow(RoutingContext request, ScopeParameters scope, ChangeQuery query, int limit) {
        return new Reader(EventLoop.of(request), Caller.of(request), scope, listing(query, limit));
    }

    private final class Reader implements Follower {
        private final EventLoop loop;
        private final Caller caller;
        private final ScopeParameters scope;
        private final ChangeListing listing;
        private @Nullable View seen;

        Reader(EventLoop loop, Caller caller, ScopeParameters scope, ChangeListing listing) {
            this.loop = loop;
            this.caller = caller;
            this.scope = scope;
            this.listing = listing;
        }

        @Override
        public CompletableFuture<Page> next() {
            var head = seen == null || listing.settleUntil().isAfter(seen.head().checkedAt())
                    ? sealer.settled(listing.settleUntil())
                    : CompletableFuture.completedFuture(sealer.latest().orElseThrow());
            return listings.view(loop, head, scope, caller).thenCompose(this::read);
        }

        @Override
        public CompletableFuture<?> changed() {
            View view = Objects.requireNonNull(seen);
            return waiters.after(view.head(), view.coverage().tableIds());
        }

        private CompletableFuture<Page> read(View view) {
            seen = view;
            Mark start = listing.plainStart(view.coverage()).orElse(null);
            if (start != null && start.equals(Mark.of(view.head()))) {
                return CompletableFuture.completedFuture(listing.next(() -> null, start, view.head(), view.coverage())
                        .toPage());
            }
            if (start == null || view.head().version() - start.version() > NEAR_VERSIONS) {
                return fromLog(view);
            }
            var tail = recent.upTo(view.head());
            return (tail.isDone() ? tail : loop.adopt(tail)).thenCompose(found -> read(found, start, view));
        }

        private CompletableFuture<Page> read(Tail tail, Mark start, View view) {
            if (!tail.leadsTo(view.head()) || !tail.knows(start)) {
                return fromLog(view);
            }
            seen = new View(tail.head(), view.coverage());
            return CompletableFuture.completedFuture(
                    listing.next(tail.open(start.position()), start, tail.head(), view.coverage())
                            .toPage());
        }

        private CompletableFuture<Page> fromLog(View view) {
            return listings.page(loop, listing, view);
        }
    }
}
