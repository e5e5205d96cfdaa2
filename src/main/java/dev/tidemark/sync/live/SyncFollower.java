package dev.tidemark.sync.live;

import dev.tidemark.delivery.live.Follower;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.log.Position;
import dev.tidemark.sync.pull.Sync;
import dev.tidemark.sync.pull.SyncPage;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.CaptureInterrupted;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.tail.Tail;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request's way through the sync loop. */
public final class SyncFollower implements Follower {
    private record Answer(Sync.Pulled pulled, Page page) {}

    /** Most interruptions are repaired within a second or two, so a request waits that out before it fails. */
    private static final int LOOKS_FOR_REPAIR = 16;

    private static final long MILLIS_BETWEEN_LOOKS = 250;

    private final Sync sync;
    private final Sources.Services services;
    private final LiveClients clients;
    private final SyncRequest request;
    private final EventLoop loop;
    private @Nullable String token;
    private @Nullable String incarnation;
    private @Nullable Waiter waiter;
    private boolean knowsItIsCaughtUp;

    public SyncFollower(
            Sync sync,
            Sources.Services services,
            LiveClients clients,
            SyncRequest request,
            @Nullable String since,
            EventLoop loop) {
        this.sync = sync;
        this.services = services;
        this.clients = clients;
        this.request = request;
        this.token = since;
        this.loop = loop;
    }

    @Override
    public CompletableFuture<Page> next() {
        return nextOnceCapturing(LOOKS_FOR_REPAIR);
    }

    @Override
    public CompletableFuture<?> changed() {
        // A page from memory comes without the memberships that waiting needs, so the next read fetches those first.
        return waiter == null ? CompletableFuture.completedFuture(true) : clients.await(waiter);
    }

    private CompletableFuture<Page> nextOnceCapturing(int looksLeft) {
        return nextNow().exceptionallyCompose(failure -> {
            if (looksLeft == 0 || !(failure.getCause() instanceof CaptureInterrupted)) {
                return CompletableFuture.failedFuture(failure);
            }
            var pause = new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
            return loop.adopt(pause).thenCompose(paused -> nextOnceCapturing(looksLeft - 1));
        });
    }

    private CompletableFuture<Page> nextNow() {
        var connected = incarnation == null
                ? null
                : new Sync.Connected(incarnation, waiter == null ? 0 : waiter.quietThrough());
        var head = connected == null
                ? services.sealer().fresh()
                : CompletableFuture.completedFuture(services.sealer().latest().orElseThrow());
        var tail = head.thenCompose(services.recent()::upTo);
        return loop.adoptIfPending(tail).thenCompose(known -> read(connected, known));
    }

    private CompletableFuture<Page> read(Sync.@Nullable Connected connected, Tail tail) {
        var unchanged =
                connected == null && token != null ? sync.unchanged(request, token, tail) : Optional.<SyncPage>empty();
        if (unchanged.isEmpty()) {
            Callable<Answer> work = () -> pull(connected, tail);
            boolean followsBulk = waiter != null && !tail.covers(Position.endOf(waiter.quietThrough()));
            return (followsBulk ? clients.inTurn(work) : loop.blocking(work)).thenApply(this::accept);
        }
        var page = unchanged.get();
        token = page.next();
        incarnation = tail.head().incarnation();
        knowsItIsCaughtUp = true;
        return CompletableFuture.completedFuture(new Page(page.toJson(), page.next(), false, true));
    }

    private Answer pull(Sync.@Nullable Connected connected, Tail tail) {
        var pulled = sync.pull(request, token, connected, tail);
        var page = pulled.page();
        if (connected == null) {
            knowsItIsCaughtUp = pulled.wasCaughtUp();
        }
        // That the loop has ended is news, and must not wait for a change.
        boolean empty = page.items().isEmpty() && (page.hasMore() || knowsItIsCaughtUp);
        return new Answer(pulled, new Page(page.toJson(), page.next(), page.hasMore(), empty));
    }

    private Page accept(Answer answer) {
        var pulled = answer.pulled();
        var page = answer.page();
        token = page.next();
        incarnation = pulled.head().incarnation();
        waiter = page.hasMore() ? null : new Waiter(pulled.head(), pulled.page().version(), pulled.visibilityByTable());
        knowsItIsCaughtUp = page.empty() ? knowsItIsCaughtUp : !page.hasMore();
        return page;
    }
}
