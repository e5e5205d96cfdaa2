package dev.tidemark.subscription.courier;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.History;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.batch.Batch;
import dev.tidemark.subscription.courier.LeaseStore.Lease;
import dev.tidemark.subscription.outlet.DeliveryFailure;
import dev.tidemark.subscription.outlet.Outlet;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.subscription.state.SubscriptionError;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Serves one revision of one subscription on a thread of its own, so that its receiver holds up nobody else. */
final class Courier {
    /** How long a page that is on its way may take after a stop. One that arrives in time is not sent again. */
    static final Duration GRACE = Duration.ofSeconds(2);

    private static final Logger LOG = Logger.getLogger(Courier.class);

    /** Commits that come close together share a page, and its statements. */
    private static final Duration BETWEEN_LIVE_PAGES = Duration.ofMillis(20);

    private static final Duration WHILE_BLOCKED = Duration.ofMillis(500);

    private final CourierTools tools;
    private final Subscription subscription;
    private final Pace pace = new Pace();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final CompletableFuture<Boolean> graceOver = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile long leaseUntilNanos;
    private Bookmark bookmark;
    private @Nullable Outlet outlet;
    private @Nullable Batch readAhead;
    private @Nullable Epoch confirmedIn;

    /** Where the last page ended that the receiver may have, and the head that it was read at. */
    private @Nullable Bookmark sent;

    private @Nullable Head sentAt;

    private Courier(CourierTools tools, Subscription subscription) {
        this.tools = tools;
        this.subscription = subscription;
        bookmark = subscription.bookmark();
    }

    static Courier start(CourierTools tools, Subscription subscription, Lease lease) {
        var courier = new Courier(tools, subscription);
        if (!courier.extend(lease)) {
            courier.stop();
        }
        var thread = new Thread(courier::run, "tidemark-subscription-" + subscription.name());
        thread.setDaemon(true);
        thread.start();
        return courier;
    }

    /** False if the lease is gone, or is for another revision. */
    boolean extend(@Nullable Lease lease) {
        if (lease == null || !lease.id().equals(subscription.id()) || lease.revision() != subscription.revision()) {
            return false;
        }
        leaseUntilNanos = lease.untilNanos();
        return true;
    }

    /** False if it had been stopped before. */
    boolean stop() {
        graceOver.completeOnTimeout(true, GRACE.toMillis(), TimeUnit.MILLISECONDS);
        return stopped.complete(true);
    }

    CompletableFuture<?> ended() {
        return ended;
    }

    private void run() {
        try {
            while (!stopped.isDone()) {
                pause(serveUntilFailure());
            }
            stopIfCommitsWereLost(tools.sealer().awaitFresh());
        } catch (ApiException unreachable) {
            LOG.debug("The database did not answer.", unreachable);
        } finally {
            try {
                closeOutlet();
            } finally {
                ended.complete(true);
            }
        }
    }

    /** Returns how long to wait before the next try. */
    private Duration serveUntilFailure() {
        try {
            // The last round's head could lie before a bookmark that another replica wrote.
            for (Head head = tools.sealer().awaitFresh();
                    !stopped.isDone();
                    head = tools.sealer().latest().orElseThrow()) {
                if (!stopIfCommitsWereLost(head) && !stopIfChanged(head)) {
                    awaitUnless(stopped, step(head));
                }
            }
            return Duration.ZERO;
        } catch (RuntimeException | Error failure) {
            readAhead = null;
            closeOutlet();
            return recover(
                    failure instanceof CompletionException && failure.getCause() != null
                            ? failure.getCause()
                            : failure);
        }
    }

    /** Delivers one page, and returns what to wait for before the next. */
    private CompletableFuture<?> step(Head head) {
        if (outlet == null) {
            outlet = tools.open(subscription, pace.failures());
        }
        Batch batch =
                readAhead != null && readAhead.head().epoch().equals(head.epoch()) ? readAhead : read(bookmark, head);
        readAhead = null;
        if (!batch.isEmpty() && !deliver(outlet, batch, head)) {
            return after(WHILE_BLOCKED);
        }
        boolean wasRetrying =
                pace.failures() > 0 || (subscription.retrying() && bookmark.equals(subscription.bookmark()));
        if ((wasRetrying || !batch.end().equals(bookmark))
                && !tools.progress().advance(subscription, bookmark, batch.end(), !batch.isEmpty())) {
            stop();
        }
        bookmark = batch.end();
        pace.succeeded();
        if (batch.hasMore()) {
            return CompletableFuture.completedFuture(true);
        }
        pause(BETWEEN_LIVE_PAGES);
        return tools.waiters().after(batch.head(), batch.coverage().tableIds());
    }

    /** False if it has to be tried again, through no fault of the receiver. */
    private boolean deliver(Outlet open, Batch batch, Head head) {
        if (batch.newGap()) {
            tools.progress().reportGaps(subscription, batch.gaps());
        }
        if (stopped.isDone() || System.nanoTime() - leaseUntilNanos > 0) {
            return false;
        }
        pace.sending(batch.items().size());
        sent = batch.end();
        sentAt = head;
        if (batch.bytes() > CourierMemory.LARGE_BYTES) {
            throw new DeliveryFailure("It has over " + CourierMemory.LARGE_BYTES + " bytes.", true, Duration.ZERO);
        }
        int large = isLarge(batch) ? (int) batch.bytes() : 0;
        if (!tools.memory().tryHold(large)) {
            return false;
        }
        try {
            CompletableFuture<?> arrival = open.send(batch);
            if (batch.hasMore() && pace.failures() == 0 && !arrival.isCompletedExceptionally()) {
                readAhead(batch.end(), head);
            }
            if (!awaitUnless(graceOver, arrival)) {
                return false;
            }
            count("tidemark.subscription.delivered.entries", batch.items().size());
            return true;
        } finally {
            tools.memory().release(large);
        }
    }

    private void readAhead(Bookmark from, Head head) {
        try {
            Batch next = read(from, head);
            readAhead = isLarge(next) ? null : next;
        } catch (ApiException failure) {
            LOG.debug("The next page will be read again once this one has arrived.", failure);
        }
    }

    private Batch read(Bookmark from, Head head) {
        PageSize suited = Objects.requireNonNull(outlet).pageSize();
        var size = new PageSize(
                pace.items(suited.items()),
                Math.min(suited.bytes(), tools.memory().share()));
        return tools.memory().inTurn(() -> tools.reader().read(subscription, from, head, size));
    }

    private boolean isLarge(Batch batch) {
        return batch.bytes() > 2 * Math.min(tools.memory().share(), 1 << 20);
    }

    private Duration recover(Throwable failure) {
        if (failure instanceof DeliveryFailure refusal && refusal.tooLarge() && pace.shrink()) {
            return Duration.ZERO;
        }
        count("tidemark.subscription.failures", 1);
        SubscriptionError error = describe(failure);
        boolean isFinal = error.skipTo() != null
                || (failure instanceof ApiException problem && SubscriptionError.needsAdmin(problem));
        if (isFinal || pace.failures() == 0) {
            LOG.warnf(
                    "Subscription %s %s. %s",
                    subscription.name(), isFinal ? "has stopped" : "will be retried", error.message());
        }
        try {
            tools.progress().report(subscription, error, isFinal);
            if (isFinal) {
                stop();
            }
        } catch (DatabaseException unreachable) {
            LOG.debug("The failure will be reported after the next try.", unreachable);
        }
        return pace.failed(failure instanceof DeliveryFailure refusal ? refusal.retryAfter() : Duration.ZERO);
    }

    private SubscriptionError describe(Throwable failure) {
        if (failure instanceof DeliveryFailure refusal && refusal.tooLarge() && sent != null) {
            return new SubscriptionError(
                    Instant.now(),
                    ErrorCode.TOO_LARGE.wireName(),
                    "The next entry is too large for its outlet. " + refusal.getMessage()
                            + " Raise the limit and resume, or rewind to skipTo.",
                    sent.toString());
        }
        if (failure instanceof DeliveryFailure) {
            return SubscriptionError.of("delivery_failed", String.valueOf(failure.getMessage()));
        }
        if (failure instanceof ApiException problem) {
            return SubscriptionError.of(problem);
        }
        LOG.errorf(failure, "Subscription %s met a fault.", subscription.name());
        return SubscriptionError.of(ErrorCode.INTERNAL.wireName(), "The service failed. Its log has the cause.");
    }

    /**
     * The lease tells of a change on another replica only seconds later, when the bookmark would have passed entries that
     * the new definition wants. Each change begins an epoch, so one look for each epoch is enough.
     */
    private boolean stopIfChanged(Head head) {
        if (!head.epoch().equals(confirmedIn) && !tools.progress().isCurrent(subscription)) {
            stop();
            return true;
        }
        confirmedIn = head.epoch();
        return false;
    }

    /** The stored bookmark goes back with the database, so only this replica's memory shows that the receiver is ahead. */
    private boolean stopIfCommitsWereLost(Head head) {
        if (sent == null || sentAt == null || sentAt.incarnation().equals(head.incarnation())) {
            return false;
        }
        Mark mark = sent.mark();
        boolean lost = !tools.database()
                .snapshot(connection -> History.of(connection, head).knows(mark));
        if (lost) {
            tools.progress().reportLostCommits(subscription);
            stop();
        }
        sentAt = head;
        return lost;
    }

    private void count(String metric, int amount) {
        tools.metrics().counter(metric, "subscription", subscription.name()).increment(amount);
    }

    private void closeOutlet() {
        if (outlet != null) {
            outlet.close();
            outlet = null;
        }
    }

    private void pause(Duration time) {
        awaitUnless(stopped, after(time));
    }

    private static CompletableFuture<?> after(Duration time) {
        return new CompletableFuture<Boolean>().completeOnTimeout(true, time.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns whether the awaited thing happened. Otherwise it is cancelled. */
    private static boolean awaitUnless(CompletableFuture<?> giveUp, CompletableFuture<?> awaited) {
        CompletableFuture.anyOf(awaited, giveUp).join();
        if (awaited.cancel(false)) {
            return false;
        }
        awaited.join();
        return true;
    }
}
