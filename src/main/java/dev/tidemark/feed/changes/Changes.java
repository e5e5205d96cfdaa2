package dev.tidemark.feed.changes;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.capture.seal.Slice;
import dev.tidemark.capture.seal.SliceWaiters;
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
import dev.tidemark.log.store.LogStore;
import dev.tidemark.tail.RecentEntries;
import dev.tidemark.tail.Tail;
import dev.tidemark.tail.Waiters;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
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
    private final SliceWaiters slices;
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
            SliceWaiters slices,
            PageBudget budget) {
        this.budget = budget;
        this.slices = slices;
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
            var head = sealer.settled(listing.settleUntil());
            // The rest of a backlog may move a table out of a restricted caller's reach.
            if (!caller.unrestricted()) {
                return readAt(head);
            }
            return loop.adopt(slices.before(head))
                    .thenCompose(slice -> slice.isEmpty() ? readAt(head) : readEarly(slice.get(), head));
        }

        @Override
        public CompletableFuture<?> changed() {
            View view = Objects.requireNonNull(seen);
            return waiters.after(view.head(), listing.widen(view.coverage()).tableIds());
        }

        private CompletableFuture<Page> readAt(CompletableFuture<Head> head) {
            return listings.view(loop, head, scope, caller).thenCompose(this::read);
        }

        /** Only entries are served early. Whether there are none, or the request is wrong, takes the fresh head to tell. */
        private CompletableFuture<Page> readEarly(Slice slice, CompletableFuture<Head> fresh) {
            return listings.view(loop, CompletableFuture.completedFuture(slice.head()), scope, caller)
                    .thenCompose(view -> read(slice, view))
                    .exceptionally(failure -> Optional.empty())
                    .thenCompose(early -> {
                        early.ifPresent(listing::skip);
                        return early.map(CompletableFuture::completedFuture).orElseGet(() -> readAt(fresh));
                    });
        }

        private CompletableFuture<Optional<Page>> read(Slice slice, View view) {
            var early = listing.unfinished();
            Mark start = early.plainStart(view.coverage()).orElse(null);
            if (start == null) {
                return CompletableFuture.completedFuture(Optional.empty());
            }
            var entries = slice.entries();
            var page = entries != null && start.equals(slice.after())
                    ? fromMemory(early, Entries.of(entries), start, view)
                    : listings.page(loop, early, view);
            return page.thenApply(read -> Optional.of(read).filter(found -> !found.empty()));
        }

        private CompletableFuture<Page> read(View view) {
            seen = view;
            Mark start = listing.plainStart(view.coverage()).orElse(null);
            if (start != null && start.equals(Mark.of(view.head()))) {
                return fromMemory(listing, () -> null, start, view);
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
            return fromMemory(listing, tail.open(start.position()), start, seen);
        }

        private CompletableFuture<Page> fromMemory(ChangeListing from, Entries entries, Mark start, View view) {
            var gaps = sources.gaps().at(view.head());
            return (gaps.isDone() ? gaps : loop.adopt(gaps))
                    .thenApply(
                            found -> from.next(entries, start, view.head(), view.coverage(), found, budget.allowance())
                                    .toPage());
        }

        private CompletableFuture<Page> fromLog(View view) {
            return listings.page(loop, listing, view);
        }
    }
}
