package dev.tidemark.subscription;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.delivery.live.Follower;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.History;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.batch.Batch;
import dev.tidemark.subscription.batch.BatchReader;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.ProgressStore;
import dev.tidemark.subscription.state.Roster;
import dev.tidemark.subscription.state.SnapshotPlace;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.subscription.state.SubscriptionError;
import dev.tidemark.subscription.state.SubscriptionStore;
import dev.tidemark.tail.Waiters;
import dev.tidemark.value.json.JsonBuffer;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Serves subscriptions whose consumer fetches pages, and acknowledges them when it has dealt with them. */
@Singleton
class Consumers {
    private final Database database;
    private final Sealer sealer;
    private final Roster roster;
    private final SubscriptionStore store;
    private final ProgressStore progress;
    private final SubscriptionScopes scopes;
    private final BatchReader reader;
    private final Waiters waiters;
    private final PageBudget budget;

    Consumers(
            Database database,
            Sealer sealer,
            Roster roster,
            SubscriptionStore store,
            ProgressStore progress,
            SubscriptionScopes scopes,
            BatchReader reader,
            Waiters waiters,
            PageBudget budget) {
        this.database = database;
        this.sealer = sealer;
        this.roster = roster;
        this.store = store;
        this.progress = progress;
        this.scopes = scopes;
        this.reader = reader;
        this.waiters = waiters;
        this.budget = budget;
    }

    /** @param since a page that is not yet acknowledged, or null to start after the last one that is */
    Follower follow(EventLoop loop, String name, @Nullable Bookmark since, int limit) {
        return new Reader(loop, name, since, limit);
    }

    /** One that comes late or twice changes nothing. */
    void acknowledge(String name, Token token) {
        Head head = sealer.awaitFresh();
        Subscription known = requireFetched(roster.require(head, name));
        boolean ofEntry = token.purpose() == Token.Purpose.POSITION;
        Mark mark = ofEntry
                ? Places.markOf(token, scopes.cover(known, head))
                : Bookmark.of(token).mark();
        database.transaction(connection -> {
            History.of(connection, head).requireKnown(mark);
            Subscription locked = store.lock(connection, name);
            Bookmark stored = locked.bookmark();
            Bookmark to = ofEntry ? throughEntry(locked, mark) : requireSameRun(Bookmark.of(token), stored);
            boolean further =
                    to.mark().isAfter(stored.mark()) || (to.mark().equals(stored.mark()) && to.step() > stored.step());
            if (further) {
                progress.acknowledge(connection, locked.id(), to);
            }
            return further;
        });
    }

    private static Bookmark throughEntry(Subscription subscription, Mark mark) {
        SnapshotPlace place = subscription.bookmark().snapshot();
        if (subscription.definition().snapshots() || place.rewound()) {
            throw new ApiException(
                    ErrorCode.INVALID_TOKEN,
                    "An entry's token does not tell how far a snapshot has come.",
                    "Acknowledge a page's `next`.");
        }
        return subscription.bookmark().then(mark, place);
    }

    private static Bookmark requireSameRun(Bookmark given, Bookmark stored) {
        if (given.run() != stored.run()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The token is of another subscription, or from before a rewind.",
                    "Read again without since.");
        }
        return given;
    }

    private static Subscription requireFetched(Subscription subscription) {
        if (subscription.definition().pushes()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    subscription.name() + " is sent to its webhook or broker.",
                    "Make a subscription with neither, to fetch changes.");
        }
        return subscription;
    }

    private static Subscription requireRunning(Subscription subscription) {
        if (subscription.failed() && subscription.lastError() != null) {
            throw new ApiException(
                    ErrorCode.TOKEN_DIVERGED, subscription.lastError().message(), "");
        }
        if (subscription.paused()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    subscription.name() + " is paused.",
                    "Read again once an admin has resumed it.");
        }
        return subscription;
    }

    private final class Reader implements Follower {
        private final EventLoop loop;
        private final String name;
        private final int limit;
        private @Nullable Bookmark reached;
        private Listings.@Nullable View seen;

        Reader(EventLoop loop, String name, @Nullable Bookmark since, int limit) {
            this.loop = loop;
            this.name = name;
            this.limit = limit;
            reached = since;
        }

        @Override
        public CompletableFuture<Page> next() {
            return loop.blocking(() -> budget.read(this::read));
        }

        @Override
        public CompletableFuture<?> changed() {
            Listings.View view = Objects.requireNonNull(seen);
            return waiters.after(view.head(), view.coverage().tableIds());
        }

        private Page read(long maxBytes) {
            // The head comes first, or it could hold entries that a newer definition wants.
            Head head = sealer.awaitFresh();
            Subscription subscription = requireRunning(requireFetched(roster.require(head, name)));
            Bookmark from =
                    reached == null ? subscription.bookmark() : requireSameRun(reached, subscription.bookmark());
            Batch batch = readOrExplain(
                    subscription,
                    from,
                    from.mark().isAfter(Mark.of(head)) ? sealer.awaitFresh() : head,
                    new PageSize(limit, maxBytes));
            if (batch.newGap()) {
                progress.reportGaps(subscription, batch.gaps());
            }
            reached = batch.end();
            seen = new Listings.View(batch.head(), batch.coverage());
            String next = batch.end().toString();
            JsonBuffer json =
                    batch.openJson().appendAscii(",\"next\":\"" + next + "\",\"hasMore\":" + batch.hasMore() + "}");
            return new Page(json.toByteArray(), next, batch.hasMore(), batch.isEmpty());
        }

        private Batch readOrExplain(Subscription subscription, Bookmark from, Head head, PageSize size) {
            try {
                return reader.read(subscription, from, head, size);
            } catch (ApiException problem) {
                throw problem.code() == ErrorCode.TOKEN_EXPIRED
                        ? new ApiException(
                                problem.code(), SubscriptionError.of(problem).message(), "")
                        : problem;
            }
        }
    }
}
