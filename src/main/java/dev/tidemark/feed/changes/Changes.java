package dev.tidemark.feed.changes;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.delivery.live.Follower;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.Listings.View;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.search.SearchTurns;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.tail.RecentEntries;
import dev.tidemark.tail.Tail;
import dev.tidemark.tail.Waiters;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads changes by the cheapest route: no read at all at the head, memory near it, and the log otherwise. */
@Singleton
public class Changes {
    /** A client that is further behind would not find its start in memory, so the tail is not read on its account. */
    static final int NEAR_VERSIONS = 1000;

    /** What a listing reads with. */
    record Sources(
            LogStore log,
            Shapes shapes,
            GapStore gaps,
            Searches searches,
            SearchTurns turns,
            RelatedEntries.Finder related) {}

    private final Sealer sealer;
    private final Sources sources;
    private final OwnRows ownRows;
    private final Listings listings;
    private final RecentEntries recent;
    private final Waiters waiters;
    private final PageBudget budget;

    Changes(
            Sealer sealer,
            LogStore log,
            Shapes shapes,
            GapStore gaps,
            Searches searches,
            SearchTurns turns,
            RelatedEntries.Finder related,
            OwnRows ownRows,
            Listings listings,
            RecentEntries recent,
            Waiters waiters,
            PageBudget budget) {
        this.budget = budget;
        this.sealer = sealer;
        sources = new Sources(log, shapes, gaps, searches, turns, related);
        this.ownRows = ownRows;
        this.listings = listings;
        this.recent = recent;
        this.waiters = waiters;
    }

    public ChangeListing listing(ChangeQuery query, int limit) {
        return new ChangeListing(sources, query, limit, null);
    }

    /** A page of the history of one row that a collection's rules show to the caller. */
    CompletableFuture<Page> ownRow(RoutingContext request, ScopeParameters scope, ChangeQuery query, int limit) {
        var loop = EventLoop.of(request);
        var caller = Caller.of(request);
        return loop.blocking(() -> ownRows.admit(caller, scope, query))
                .thenCompose(found ->
                        listings.page(loop, new ChangeListing(sources, query, limit, found.row()), found.view()));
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
            if (seen != null && !listing.settleUntil().isAfter(seen.head().checkedAt())) {
                return readAt(CompletableFuture.completedFuture(sealer.latest().orElseThrow()));
            }
            return readAt(sealer.settled(listing.settleUntil()));
        }

        @Override
        public CompletableFuture<?> changed() {
            View view = Objects.requireNonNull(seen);
            return waiters.after(view.head(), listing.widen(view.coverage()).tableIds());
        }

        private CompletableFuture<Page> readAt(CompletableFuture<Head> head) {
            return listings.view(loop, head, scope, caller).thenCompose(this::read);
        }

        private CompletableFuture<Page> read(View view) {
            seen = view;
            Mark start = listing.plainStart(view.coverage()).orElse(null);
            if (start != null && start.equals(Mark.of(view.head()))) {
                return fromMemory(() -> null, start, view);
            }
            if (start == null || view.head().version() - start.version() > NEAR_VERSIONS) {
                return fromLog(view);
            }
            return loop.adoptIfPending(recent.upTo(view.head())).thenCompose(found -> read(found, start, view));
        }

        private CompletableFuture<Page> read(Tail tail, Mark start, View view) {
            if (!tail.leadsTo(view.head()) || !tail.knows(start)) {
                return fromLog(view);
            }
            seen = new View(tail.head(), view.coverage());
            var recentEntries = LogQuery.within(
                    view.coverage(), start.position(), Mark.of(tail.head()).position());
            return fromMemory(tail.find(recentEntries).orElseThrow(), start, seen);
        }

        private CompletableFuture<Page> fromMemory(Entries entries, Mark start, View view) {
            return loop.adoptIfPending(sources.gaps().at(view.head()))
                    .thenApply(found -> listing.next(
                                    entries, start, view.head(), view.coverage(), found, budget.allowance())
                            .toPage());
        }

        private CompletableFuture<Page> fromLog(View view) {
            return listings.page(loop, listing, view);
        }
    }
}
