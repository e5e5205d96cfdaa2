package dev.tidemark.subscription;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.subscription.SubscriptionStatus.Lag;
import dev.tidemark.subscription.SubscriptionStatus.State;
import dev.tidemark.subscription.batch.SnapshotPages;
import dev.tidemark.subscription.batch.StreamPages;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.ProgressStore;
import dev.tidemark.subscription.state.Roster;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.subscription.state.SubscriptionError;
import jakarta.inject.Singleton;
import java.util.List;

/** Works out states from the log itself, because nothing runs for a subscription that is paused or whose consumer is away. */
@Singleton
class SubscriptionStatuses {
    private final Sealer sealer;
    private final Roster roster;
    private final SubscriptionScopes scopes;
    private final StreamPages stream;
    private final GapStore gaps;

    SubscriptionStatuses(Sealer sealer, Roster roster, SubscriptionScopes scopes, StreamPages stream, GapStore gaps) {
        this.sealer = sealer;
        this.roster = roster;
        this.scopes = scopes;
        this.stream = stream;
        this.gaps = gaps;
    }

    /** The head is taken after the rows, or a bookmark could lie beyond it. */
    List<SubscriptionStatus> all(Head known) {
        var all = roster.all(known);
        Head head = all.isEmpty() ? known : sealer.awaitFresh();
        return all.stream().map(subscription -> describe(subscription, head)).toList();
    }

    SubscriptionStatus of(String name) {
        var subscription = roster.require(sealer.awaitFresh(), name);
        return describe(subscription, sealer.awaitFresh());
    }

    private SubscriptionStatus describe(Subscription stored, Head head) {
        var definition = SubscriptionScopes.present(stored, head.catalog());
        Bookmark bookmark = stored.bookmark();
        SubscriptionError error = stored.lastError();
        List<NamedGap> met = stored.gaps();
        String position = null;
        Lag lag = Lag.since(bookmark.mark().committedAt(), head);
        State state;
        try {
            Coverage coverage = scopes.cover(stored, head);
            position = bookmark.position(coverage).toString();
            lag = stream.waitingSince(bookmark, head, coverage)
                    .map(oldest -> Lag.since(oldest, head))
                    .orElse(Lag.NONE);
            met = ProgressStore.merged(met, lastingGaps(coverage, head));
            met = ProgressStore.merged(met, missingTables(stored, head));
            state = stored.retrying()
                    ? State.RETRYING
                    : bookmark.snapshot().waitsForLog()
                                    || SnapshotPages.due(definition, bookmark, coverage)
                                            .isPresent()
                            ? State.SNAPSHOTTING
                            : stored.incomplete() || !met.isEmpty() ? State.INCOMPLETE : State.ACTIVE;
        } catch (ApiException problem) {
            if (problem.code().retryable()) {
                throw problem;
            }
            error = error != null && error.code().equals(problem.code().wireName())
                    ? error
                    : SubscriptionError.of(problem);
            state = SubscriptionError.needsAdmin(problem) ? State.FAILED : State.RETRYING;
        }
        state = stored.failed() || state == State.FAILED ? State.FAILED : stored.paused() ? State.PAUSED : state;
        String outlet =
                definition.webhook() != null ? "webhook" : definition.kafka() != null ? "kafka" : "acknowledged";
        return new SubscriptionStatus(
                stored.name(), definition, outlet, state, position, lag, error, met, stored.deliveredAt(), null);
    }

    private static List<NamedGap> missingTables(Subscription stored, Head head) {
        return SubscriptionScopes.neverTracked(stored, head.catalog()).stream()
                .map(name -> new NamedGap(name, null, null, Gap.BEFORE_TRACKING, List.of()))
                .toList();
    }

    /** Of tables that were asked for by name. In a schema, one that is no longer tracked is not missed for ever. */
    private List<NamedGap> lastingGaps(Coverage coverage, Head head) {
        Mark end = Mark.of(head);
        return coverage.scope().isWide()
                ? List.of()
                : NamedGap.of(gaps.at(head).join().in(coverage, end, end.position()), coverage);
    }
}
