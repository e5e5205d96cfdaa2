package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Token;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.token.SyncTokens;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.sync.view.View;
import dev.tidemark.tail.Tail;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sync loop's one call, for /v1/sync and for adapters to other protocols. */
@Singleton
public class Sync {
    /**
     * What this process knows of a client that has stayed connected since its last page.
     *
     * @param incarnation of that page's head
     * @param quietThrough nothing up to this version concerns the client
     */
    public record Connected(String incarnation, long quietThrough) {}

    /**
     * A page, with what a waiting client needs.
     *
     * @param wasCaughtUp whether the page before was the end of a loop, with the same params
     * @param visibilityByTable for a page that ends the loop, what the client would next want to hear of
     */
    public record Pulled(
            SyncPage page, Head head, boolean wasCaughtUp, Map<Integer, TableVisibility> visibilityByTable) {}

    private static final Duration BREAK = Duration.ofMinutes(1);
    private static final int MOST_ENTRIES_ON_EVENT_LOOP = 5000;

    private final Sources.Services log;
    private final Pull.Services services;
    private final SyncTokens tokens;

    Sync(Sources.Services log, Pull.Services services, SyncTokens tokens) {
        this.log = log;
        this.services = services;
        this.tokens = tokens;
    }

    /**
     * The page after a token, or the first. It may be short or empty and still have more. Blocks, and must be called
     * with no database connection in hand.
     */
    public SyncPage pull(SyncRequest request, @Nullable String since) {
        return pull(
                        request,
                        since,
                        null,
                        log.recent().upTo(log.sealer().awaitFresh()).join())
                .page();
    }

    /** The same as of this tail. */
    public Pulled pull(SyncRequest request, @Nullable String since, @Nullable Connected connected, Tail tail) {
        return log.budget().read(allowance -> {
            var sources = new Sources(log, tail, allowance);
            var view = services.views().await(request, tail.head());
            var progress = since == null
                    ? Progress.firstLoad(view, tail.head().version())
                    : resume(request, view, Token.parse("since", since), connected, sources);
            boolean wasCaughtUp = progress.isCaughtUp() && progress.hasParamsOf(view);
            var pull = new Pull(services, sources, view, progress, request);
            var items = sources.ofKnownToken(pull::fill);
            var page = new SyncPage(
                    items,
                    tokens.write(request, view, progress, sources),
                    !progress.isCaughtUp(),
                    pull.endedBehind(),
                    progress.position().version(),
                    pull.view().withoutKey());
            return new Pulled(page, sources.head(), wasCaughtUp, pull.finalVisibility());
        });
    }

    /**
     * The empty page for a client that has caught up, if memory alone shows that none of its tables has been written
     * since. Most polls are of this kind, and it spares them the hand-over to a worker thread. Never blocks.
     */
    public Optional<SyncPage> unchanged(SyncRequest request, String since, Tail tail) {
        var head = tail.head();
        var loaded = services.views().at(request, head);
        if (!loaded.isDone() || !tokens.hasSecret(head)) {
            return Optional.empty();
        }
        var view = loaded.join();
        var sources = new Sources(log, tail, 0);
        var token = Token.parse("since", since);
        var progress = tokens.read(request, view, token, sources);
        if (!progress.isCaughtUp()
                || !progress.hasParamsOf(view)
                || !progress.tables().areThoseOf(view)
                || !tail.knows(token.mark())
                || !isQuiet(view, progress.position(), tail)) {
            return Optional.empty();
        }
        progress.skipTo(head.version());
        return Optional.of(new SyncPage(
                List.of(),
                tokens.write(request, view, progress, sources),
                false,
                false,
                head.version(),
                view.withoutKey()));
    }

    private static boolean isQuiet(View view, Position after, Tail tail) {
        return tail.covers(after)
                && tail.after(after).size() <= MOST_ENTRIES_ON_EVENT_LOOP
                && tail.after(after).stream().map(Entry::tableId).distinct().noneMatch(view::reads);
    }

    private Progress resume(
            SyncRequest request, View view, Token token, @Nullable Connected connected, Sources sources) {
        var progress = tokens.read(request, view, token, sources);
        if (connected != null && connected.incarnation().equals(sources.head().incarnation())) {
            progress.skipTo(Math.min(connected.quietThrough(), sources.head().version()));
        } else {
            sources.resumeFrom(token.mark());
        }
        if (followsBreak(token, sources.head())) {
            progress.renewTargets();
        }
        return progress;
    }

    /** Commit times count too, since they run ahead of a clock that was set back. */
    private static boolean followsBreak(Token token, Head head) {
        var due = token.mark().committedAt().plus(BREAK);
        return due.isBefore(head.checkedAt()) || due.isBefore(head.committedAt());
    }
}
