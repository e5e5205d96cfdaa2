package dev.tidemark.subscription.batch;

import dev.tidemark.catalog.Table;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.feed.changes.MatchingEntries;
import dev.tidemark.feed.changes.MatchingEntries.Matching;
import dev.tidemark.log.Head;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.Subscription;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Reads what follows a bookmark, for every kind of outlet: the rows of a table that is due, or else the log. */
@Singleton
public class BatchReader {
    /** Empty tables and stretches without a match are passed over, up to this many in a call. */
    private static final int EMPTY_PAGES = 10;

    private final SubscriptionScopes scopes;
    private final MatchingEntries filters;
    private final SnapshotPages snapshots;
    private final StreamPages stream;

    BatchReader(SubscriptionScopes scopes, MatchingEntries filters, SnapshotPages snapshots, StreamPages stream) {
        this.scopes = scopes;
        this.filters = filters;
        this.snapshots = snapshots;
        this.stream = stream;
    }

    /** Blocks. The head must be no older than the bookmark. A page passes its size only with a single item. */
    public Batch read(Subscription subscription, Bookmark from, Head head, PageSize size) {
        var definition = subscription.definition();
        Matching matching = filters.of(definition.query(), scopes.cover(subscription, head));
        Batch batch = next(definition, matching, from, head, size);
        for (int i = 0; i < EMPTY_PAGES && batch.isEmpty() && batch.hasMore(); i++) {
            batch = next(definition, matching, batch.end(), head, size);
        }
        return batch;
    }

    private Batch next(SubscriptionDefinition definition, Matching matching, Bookmark from, Head head, PageSize size) {
        Optional<Table> due = SnapshotPages.due(definition, from, matching.coverage());
        return due.isPresent() && from.mark().position().endsVersion()
                ? snapshots.read(due.get(), matching, from, head, size)
                : stream.read(definition, matching, from, head, size);
    }
}
