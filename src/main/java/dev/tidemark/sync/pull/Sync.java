package dev.tidemark.sync.pull;

import dev.tidemark.log.Head;
import dev.tidemark.log.token.Token;
import dev.tidemark.sync.membership.Visibility;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.token.SyncTokens;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.sync.view.View;
import dev.tidemark.sync.view.Views;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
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
    public record Vouched(String incarnation, long quietThrough) {}

    /**
     * A page, with what a waiting client needs.
     *
     * @param wasCaughtUp whether the page before was the end of a loop
     * @param accessByTable for a page that ends the loop, what the client would next want to hear of
     */
    public record Pulled(SyncPage page, Head head, boolean wasCaughtUp, Map<Integer, Visibility> accessByTable) {}

    /** A client that was away this long is not slow but back, and expects what was committed meanwhile. */
    private static final Duration BREAK = Duration.ofMinutes(1);

    private final Sources.Services services;
    private final Views views;
    private final SyncTokens tokens;

    Sync(Sources.Services services, Views views, SyncTokens tokens) {
        this.services = services;
        this.views = views;
        this.tokens = tokens;
    }

    /**
     * The page after a token, or the first. It may be short or empty and still have more. Blocks, and must be called
     * with no database connection in hand.
     */
    public SyncPage pull(SyncRequest request, @Nullable String since) {
        var tail = services.recent().upTo(services.sealer().awaitFresh()).join();
        return services.budget()
                .read(allowance -> pull(request, since, null, new Sources(services, tail, true, allowance))
                        .page());
    }

    public Pulled pull(SyncRequest request, @Nullable String since, @Nullable Vouched vouched, Sources sources) {
        var view = views.of(request, sources);
        var progress = since == null
                ? Pull.firstLoad(view, sources.head().version())
                : resume(request, view, Token.parse("since", since), vouched, sources);
        boolean wasCaughtUp = progress.caughtUp;
        var pull = new Pull(sources, () -> views.of(request, sources), view, progress, request);
        var items = pull.fill();
        var page = new SyncPage(
                items,
                tokens.write(request, view, progress, sources),
                !progress.caughtUp,
                pull.endedBehind(),
                progress.position.version(),
                pull.view().withoutKey());
        return new Pulled(page, sources.head(), wasCaughtUp, pull.finalAccess());
    }

    private Progress resume(SyncRequest request, View view, Token token, @Nullable Vouched vouched, Sources sources) {
        var progress = tokens.read(request, view, token, sources);
        if (vouched != null && vouched.incarnation().equals(sources.head().incarnation())) {
            progress.skipTo(Math.min(vouched.quietThrough(), sources.head().version()));
        } else {
            sources.requireKnown(token.mark());
        }
        if (followsBreak(token, sources.head())) {
            progress.targetsLeft = Progress.TARGETS_PER_CATCH_UP;
        }
        return progress;
    }

    /** Commit times run ahead of a clock that was set back. */
    private static boolean followsBreak(Token token, Head head) {
        var due = token.mark().committedAt().plus(BREAK);
        return due.isBefore(head.checkedAt()) || due.isBefore(head.committedAt());
    }
}
