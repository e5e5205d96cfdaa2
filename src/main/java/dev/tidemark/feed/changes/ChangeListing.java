package dev.tidemark.feed.changes;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listing;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pages of entries in either direction, from the log or from its tail in memory. */
final class ChangeListing implements Listing {
    /** What a read goes by, checked in its snapshot. */
    private record Plan(EntrySelection filter, Range range) {}

    /** A search from a token this near the head is a client that follows the log, and needs no turn. */
    private static final Duration FOLLOWING = Duration.ofMinutes(1);

    /** One transaction near the head may have a million entries, so a page without a turn must be no more work than any. */
    private static final long BYTES_WITHOUT_TURN = 2L * Items.MAX_BYTES;

    private final Changes.Sources sources;
    private final ChangeQuery query;
    private final int limit;
    private @Nullable Token cursor;
    private @Nullable RowSet rows;
    private @Nullable Head rowsFoundAt;
    private long maxSkippedBytes = Searches.BYTES_PER_PAGE;

    /** The horizon at which a request without a start began. */
    private @Nullable Mark completeFrom;

    /** A waiting client is not sent empty pages, so the gaps of those are named again. */
    private List<Gap> unsent = List.of();

    ChangeListing(Changes.Sources sources, ChangeQuery query, int limit, @Nullable RowSet rows) {
        this.sources = sources;
        this.rows = rows;
        this.query = query;
        this.limit = limit;
        cursor = query.cursor();
    }

    @Override
    public Instant settleUntil() {
        return query.range().settleUntil();
    }

    @Override
    public <T> T around(Head head, Coverage coverage, Supplier<T> reading) {
        Supplier<T> whole = () -> {
            if (query.related() && !head.equals(rowsFoundAt)) {
                rows = sources.related().find(coverage, query.filters().key());
                rowsFoundAt = head;
            }
            return reading.get();
        };
        boolean takesTurn = query.related() || (query.searches() && !isFollowing(head));
        maxSkippedBytes = query.searches() && !takesTurn ? BYTES_WITHOUT_TURN : Searches.BYTES_PER_PAGE;
        return takesTurn ? sources.turns().take(whole) : whole.get();
    }

    /** The tables whose commits may concern it. */
    Coverage widen(Coverage coverage) {
        return rows == null ? coverage : rows.widen(coverage);
    }

    private boolean isFollowing(Head head) {
        Token since = query.descending() ? null : rest().since();
        return since != null
                && head.version() - since.mark().version() <= Changes.NEAR_VERSIONS
                && since.mark().committedAt().plus(FOLLOWING).isAfter(head.committedAt());
    }

    @Override
    public Items next(Connection connection, History history, Coverage asked, long maxBytes) throws SQLException {
        Coverage coverage = widen(asked);
        Plan plan = plan(connection, history, coverage);
        var items = new Items(limit, maxBytes);
        if (query.descending()) {
            return descending(connection, items, plan, coverage);
        }
        Optional<Mark> stop;
        try (var found = openAscending(connection, plan, coverage)) {
            stop = scan(items, plan.filter(), plan.range()).ascending(found, plan.range());
        }
        return finishAscending(items, stop, plan.range(), coverage);
    }

    /** All pages share their checks and one scan. Only ascending lists are read ahead. */
    @Override
    public void read(Connection connection, History history, Coverage coverage, Sink sink) throws SQLException {
        Plan plan = plan(connection, history, coverage);
        Range rest = plan.range();
        try (var found = openAscending(connection, plan, coverage)) {
            for (Entry next = found.next(); sink.room() > 0; ) {
                var items = new Items(limit, sink.room());
                var scan = scan(items, plan.filter(), rest);
                Optional<Mark> stop = scan.ascending(next, found, rest);
                next = scan.stoppedAt();
                sink.accept(finishAscending(items, stop, rest, coverage));
                rest = rest.from(stop.orElse(rest.until()));
            }
        }
    }

    private Plan plan(Connection connection, History history, Coverage coverage) throws SQLException {
        var filter = new EntrySelection(sources, connection, query, coverage, rows);
        Gaps gaps = query.schemaHistory() ? Gaps.NONE : sources.gaps().in(connection, history.head());
        // An export of all that is kept takes a while, and must not fail on one table's short retention.
        boolean takesWhatIsKept =
                cursor != null && !query.range().hasStart() && coverage.scope().isWide();
        Range range = query.descending() && cursor != null
                ? descendingRange(cursor, history, coverage, gaps)
                : (takesWhatIsKept ? rest().asPartial() : rest()).resolve(history, coverage, gaps);
        if (cursor == null && !query.range().hasStart()) {
            completeFrom = range.horizon();
        }
        return new Plan(filter, range);
    }

    private Entries openAscending(Connection connection, Plan plan, Coverage coverage) throws SQLException {
        Range range = plan.range();
        var entries = LogQuery.within(
                coverage,
                range.keptAfter().position(),
                range.until().endOfVersion().position());
        return plan.filter().open(connection, entries.expecting(limit + 1));
    }

    @Override
    public @Nullable Object question() {
        var range = query.range();
        var rest = cursor == null
                ? range
                : new RangeRequest(cursor, range.until(), range.from(), range.to(), range.partial());
        return query.descending() || !unsent.isEmpty() || query.searches() || rows != null
                ? null
                : List.of(rest, query.filters(), query.schemaHistory(), limit);
    }

    @Override
    public ChangeListing copy() {
        var copy = new ChangeListing(sources, query, limit, rows);
        copy.cursor = cursor;
        copy.unsent = unsent;
        return copy;
    }

    @Override
    public void skip(Page page) {
        cursor = Token.parse("next", page.next());
        unsent = List.of();
    }

    /** Where the next page starts, if it is one that can be made from memory. */
    Optional<Mark> plainStart(Coverage coverage) {
        RangeRequest rest = rest();
        if (rest.since() == null
                || rest.from() != null
                || rest.hasEnd()
                || query.searches()
                || query.filters().column() != null) {
            return Optional.empty();
        }
        return Optional.of(rest.since()
                .require(Token.Purpose.POSITION, coverage.scope(), coverage.catalog())
                .mark());
    }

    /** The next page, from the scope's entries that lie after {@link #plainStart} and reach to the head. */
    Items next(Entries recent, Mark start, Head head, Coverage coverage, Gaps gaps, long maxBytes) {
        var filter = new EntryFilter(query.filters(), coverage, null);
        var items = new Items(limit, maxBytes);
        var range = new Range(coverage, gaps, start, Mark.of(head));
        try {
            return finishAscending(
                    items, scan(items, filter, entry -> entry, range).ascending(recent, range), range, coverage);
        } catch (SQLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private RangeRequest rest() {
        return cursor == null ? query.range() : query.range().resumedAt(cursor);
    }

    private Items finishAscending(Items items, Optional<Mark> stop, Range range, Coverage coverage) {
        cursor = range.token(stop.orElse(range.until()));
        return describe(items.finish(cursor.toString(), stop.isPresent()), stop, range, coverage);
    }

    private Items describe(Items items, Optional<Mark> stop, Range range, Coverage coverage) {
        if (stop.isPresent() && !query.search().isEmpty()) {
            items.with("searchedTo", stop.get().committedAtText());
        }
        if (query.schemaHistory()) {
            return items.completeFrom(completeFrom);
        }
        if (unsent.isEmpty() && range.gaps().isEmpty()) {
            return items.gaps(List.of(), false).completeFrom(completeFrom);
        }
        var gaps =
                Stream.concat(unsent.stream(), range.gaps().stream()).distinct().toList();
        // A gap that lasts is in every range. If each ended a wait, the client would poll without pause.
        boolean anyNew = range.gaps().stream().anyMatch(gap -> !gap.precedesHistory() && gap.isNewAfter(range.after()));
        unsent = anyNew || items.count() > 0
                ? List.of()
                : gaps.stream().filter(Gap::precedesHistory).toList();
        var shown = rows == null ? gaps : gaps.stream().flatMap(rows::shown).toList();
        return items.gaps(NamedGap.of(shown, coverage), anyNew).completeFrom(completeFrom);
    }

    /** The horizon may have passed the range's start since the first page. Only the page that gets there fails. */
    private Items descending(Connection connection, Items items, Plan plan, Coverage coverage) throws SQLException {
        EntrySelection filter = plan.filter();
        Range range = plan.range();
        Mark told = cursor == null || query.range().partial() ? range.horizon() : toldHorizon(cursor);
        boolean overtaken = range.horizon().isAfter(told);
        var until = range.until();
        var beyond =
                LogQuery.within(coverage, until.position(), until.endOfVersion().position());
        boolean matchFollows = !filter.open(connection, beyond.expecting(100))
                .drain(entry -> !range.keeps(entry) || !filter.test(entry));
        Optional<Mark> stop;
        var kept = LogQuery.within(
                coverage, (overtaken ? range.horizon() : range.keptAfter()).position(), until.position());
        try (var entries = filter.open(connection, kept.newestFirst().expecting(limit + 1))) {
            stop = scan(items, filter, range).descending(entries, range, matchFollows);
        }
        if (stop.isEmpty() && overtaken) {
            throw History.expired();
        }
        cursor = stop.map(mark -> coverage.token(mark).with(Token.Purpose.DESCENDING, range.after(), told))
                .orElse(null);
        return describe(items.finish(cursor == null ? null : cursor.toString(), cursor != null), stop, range, coverage);
    }

    private static Range descendingRange(Token cursor, History history, Coverage coverage, Gaps gaps)
            throws SQLException {
        cursor.require(Token.Purpose.DESCENDING, coverage.scope(), coverage.catalog());
        return new Range(coverage, gaps, cursor.readPayload(Mark::read), history.requireKnown(cursor.mark()));
    }

    private static Mark toldHorizon(Token descendingCursor) {
        return descendingCursor.readPayload(payload -> Mark.read(payload).max(Range.toldHorizon(payload)));
    }

    private ChangeScan scan(Items items, EntrySelection filter, Range range) {
        return scan(items, entry -> range.keeps(entry) && filter.test(entry), filter::shown, range);
    }

    private ChangeScan scan(Items items, Predicate<Entry> filter, UnaryOperator<Entry> shown, Range range) {
        return new ChangeScan(
                items,
                filter,
                maxSkippedBytes,
                query.schemaHistory()
                        ? (entry, last) -> EntryJson.writeDdl(entry, range, items.add())
                        : (entry, last) -> EntryJson.write(shown.apply(entry), range, last, items.add()));
    }
}
