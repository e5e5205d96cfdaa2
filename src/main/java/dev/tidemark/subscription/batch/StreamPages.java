package dev.tidemark.subscription.batch;

import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.feed.changes.MatchingEntries.Matching;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.Sieve;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.SnapshotPlace;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Reads the log for a subscription. */
@Singleton
public class StreamPages {
    private final LogStore log;
    private final GapStore gaps;

    StreamPages(LogStore log, GapStore gaps) {
        this.log = log;
        this.gaps = gaps;
    }

    /** The commit time of the scope's first entry after the bookmark. Throws a 410 if delivery cannot go on from there. */
    public Optional<Instant> waitingSince(Bookmark from, Head head, Coverage coverage) {
        return log.snapshot(connection -> {
            Range range = range(connection, from, head, coverage);
            try (var entries = open(connection, range, coverage, 1)) {
                return Optional.ofNullable(entries.next())
                        .map(entry -> entry.mark().committedAt());
            }
        });
    }

    Batch read(SubscriptionDefinition definition, Matching matching, Bookmark from, Head head, PageSize size) {
        Coverage coverage = matching.coverage();
        boolean snapshots = definition.snapshots();
        return log.snapshot(head, connection -> {
            Range range = range(connection, from, head, coverage);
            Predicate<Entry> asked = matching.entries(connection);
            var page = new StreamPage(
                    size,
                    snapshots,
                    SnapshotPages.due(definition, from, coverage).isPresent(),
                    from.mark());
            Optional<Mark> stop;
            try (var entries = open(connection, range, coverage, size.items() + 1)) {
                stop = page.fill(
                        entries,
                        entry -> range.keeps(entry)
                                && (asked.test(entry) || (comesUnasked(entry, definition) && coverage.shows(entry))));
            }
            Mark reached = stop.orElse(range.until());
            Bookmark end = from.then(reached, placeAfter(page, stop.isEmpty(), definition, from, coverage));
            var met = range.gaps().stream()
                    .filter(gap -> !gap.is(Gap.BEFORE_TRACKING) && reached.isAfter(gap.after()))
                    .toList();
            boolean newGap = met.stream().anyMatch(gap -> gap.isNewAfter(from.mark()));
            boolean hasMore = stop.isPresent()
                    || SnapshotPages.due(definition, end, coverage).isPresent();
            return new Batch(page.items(), head, coverage, range, NamedGap.of(met, coverage), newGap, end, hasMore);
        });
    }

    /** Every copy must follow an erasure. One that began with a snapshot would go wrong without the other two. */
    private static boolean comesUnasked(Entry entry, SubscriptionDefinition definition) {
        return switch (entry.op()) {
            case ERASE -> true;
            case RESET -> definition.snapshots();
            case TRUNCATE -> definition.snapshots() && definition.op() == null;
            default -> false;
        };
    }

    private static SnapshotPlace placeAfter(
            StreamPage page, boolean caughtUp, SubscriptionDefinition definition, Bookmark from, Coverage coverage) {
        SnapshotPlace place = from.snapshot();
        if (!place.waitsForLog()
                && SnapshotPages.due(definition, from, coverage).isEmpty()) {
            place = definition.snapshots() ? place.finished() : SnapshotPlace.START;
        }
        var inScope = coverage.tableIds() == null ? null : Set.copyOf(coverage.tableIds());
        place = place.afterResetOf(page::resets).keeping(table -> inScope == null || inScope.contains(table));
        return caughtUp ? place.atEndOfLog() : place;
    }

    private Range range(Connection connection, Bookmark from, Head head, Coverage coverage) throws SQLException {
        return new RangeRequest(from.position(coverage), null, null, null, false)
                .resolve(History.of(connection, head), coverage, gaps.in(connection, head));
    }

    private Entries open(Connection connection, Range range, Coverage coverage, int expected) throws SQLException {
        return log.open(
                connection,
                LogQuery.within(
                                coverage,
                                range.keptAfter().position(),
                                range.until().position())
                        .through(Sieve.OPEN)
                        .expecting(expected));
    }
}
