package dev.tidemark.feed.changes;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listing;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Pages of entries in either direction, from the log or from its tail in memory. */
final class ChangeListing implements Listing {
    /** What a read goes by, checked in its snapshot. */
    private record Plan(EntryFilter filter, Range range, Mark horizon) {}

    private final LogStore log;
    private final Shapes shapes;
    private final ChangeQuery query;
    private final int limit;
    private @Nullable Token cursor;

    /** The horizon at which a request without a start began. */
    private @Nullable Mark completeFrom;

    private boolean unfinished;

    ChangeListing(LogStore log, Shapes shapes, ChangeQuery query, int limit) {
        this.log = log;
        this.shapes = shapes;
        this.query = query;
        this.limit = limit;
        cursor = query.cursor();
    }

    @Override
    public Instant settleUntil() {
        return query.range().settleUntil();
    }

    @Override
    public Items next(Connection connection, History history, Coverage coverage, long maxBytes) throws SQLException {
        Plan plan = plan(connection, history, coverage);
        var items = new Items(limit, maxBytes);
        if (query.descending()) {
            return descending(connection, items, plan, coverage);
        }
        Optional<Mark> stop;
        try (var found = openAscending(connection, plan, coverage)) {
            stop = scan(items, plan.filter(), coverage).ascending(found, plan.range());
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
                var scan = scan(items, plan.filter(), coverage);
                Optional<Mark> stop = scan.ascending(next, found, rest);
                next = scan.stoppedAt();
                sink.accept(finishAscending(items, stop, rest, coverage));
                rest = new Range(stop.orElse(rest.until()), rest.until(), false);
            }
        }
    }

    private Plan plan(Connection connection, History history, Coverage coverage) throws SQLException {
        String column = query.filters().column();
        var filter = new EntryFilter(
                query.filters(),
                coverage,
                column == null ? null : ColumnFilter.of(column, coverage, shapes, connection));
        Mark horizon = query.schemaHistory() ? Mark.ORIGIN : history.horizonOf(coverage);
        Range range = query.descending() && cursor != null
                ? descendingRange(cursor, history, coverage)
                : rest().resolve(history, coverage, horizon);
        if (range.fromHorizon()) {
            completeFrom = range.after();
        }
        return new Plan(filter, range, horizon);
    }

    private Entries openAscending(Connection connection, Plan plan, Coverage coverage) throws SQLException {
        Range range = plan.range();
        var entries = LogQuery.within(
                coverage, range.after().position(), range.until().endOfVersion().position());
        return plan.filter().open(log, connection, entries.expecting(limit + 1));
    }

    @Override
    public @Nullable Object question() {
        var range = query.range();
        var rest = cursor == null ? range : new RangeRequest(cursor, range.until(), range.from(), range.to());
        return query.descending() || unfinished ? null : List.of(rest, query.filters(), query.schemaHistory(), limit);
    }

    @Override
    public ChangeListing copy() {
        var copy = new ChangeListing(log, shapes, query, limit);
        copy.cursor = cursor;
        return copy;
    }

    @Override
    public void skip(Page page) {
        cursor = Token.parse("next", page.next());
    }

    /** A copy for a head that is known not to be the last. Its pages always have more. */
    ChangeListing unfinished() {
        var copy = copy();
        copy.unfinished = true;
        return copy;
    }

    /** Where the next page starts, if it is one that can be made from memory. */
    Optional<Mark> plainStart(Coverage coverage) {
        RangeRequest rest = rest();
        if (rest.since() == null
                || rest.from() != null
                || rest.hasEnd()
                || query.filters().column() != null) {
            return Optional.empty();
        }
        return Optional.of(rest.since()
                .require(Token.Purpose.POSITION, coverage.scope(), coverage.catalog())
                .mark());
    }

    /** The next page, from entries of any table that lie after {@link #plainStart} and reach to the head. */
    Items next(Entries recent, Mark start, Head head, Coverage coverage, long maxBytes) {
        Predicate<Entry> filter = new EntryFilter(query.filters(), coverage, null);
        var tableIds = start.equals(Mark.of(head)) ? null : coverage.tableIdsAfter(start.position());
        if (tableIds != null) {
            var inScope = Set.copyOf(tableIds);
            filter = ((Predicate<Entry>) entry -> inScope.contains(entry.tableId())).and(filter);
        }
        var items = new Items(limit, maxBytes);
        var range = new Range(start, Mark.of(head), false);
        try {
            return finishAscending(
                    items, scan(items, filter, Entry::size, coverage).ascending(recent, range), range, coverage);
        } catch (SQLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private RangeRequest rest() {
        return cursor == null ? query.range() : query.range().resumedAt(cursor);
    }

    private Items finishAscending(Items items, Optional<Mark> stop, Range range, Coverage coverage) {
        cursor = coverage.token(stop.orElse(range.until()));
        return items.finish(cursor.toString(), stop.isPresent() || unfinished).completeFrom(completeFrom);
    }

    /** The horizon may have passed the range's start since the first page. Only the page that gets there fails. */
    private Items descending(Connection connection, Items items, Plan plan, Coverage coverage) throws SQLException {
        EntryFilter filter = plan.filter();
        Range range = plan.range();
        Mark horizon = plan.horizon();
        var until = range.until();
        boolean matchFollows = false;
        var beyond =
                LogQuery.within(coverage, until.position(), until.endOfVersion().position());
        try (var entries = filter.open(log, connection, beyond.expecting(100))) {
            for (Entry entry = entries.next(); entry != null && !matchFollows; entry = entries.next()) {
                matchFollows = filter.test(entry);
            }
        }
        Optional<Mark> stop;
        var kept = LogQuery.within(coverage, range.after().max(horizon).position(), until.position());
        try (var entries = filter.open(log, connection, kept.newestFirst().expecting(limit + 1))) {
            stop = scan(items, filter, coverage).descending(entries, range, matchFollows);
        }
        if (stop.isEmpty() && horizon.isAfter(range.after())) {
            throw History.expired();
        }
        cursor = stop.map(mark -> coverage.token(mark).with(Token.Purpose.DESCENDING, range.after()))
                .orElse(null);
        return items.finish(cursor == null ? null : cursor.toString(), cursor != null)
                .completeFrom(completeFrom);
    }

    private static Range descendingRange(Token cursor, History history, Coverage coverage) throws SQLException {
        cursor.require(Token.Purpose.DESCENDING, coverage.scope(), coverage.catalog());
        return new Range(cursor.readPayload(Mark::read), history.requireKnown(cursor.mark()), false);
    }

    private ChangeScan scan(Items items, EntryFilter filter, Coverage coverage) {
        return scan(items, filter, filter::costOfSkipping, coverage);
    }

    private ChangeScan scan(
            Items items, Predicate<Entry> filter, ToLongFunction<Entry> costOfSkipping, Coverage coverage) {
        return new ChangeScan(
                items,
                filter,
                costOfSkipping,
                query.schemaHistory()
                        ? (entry, last) -> EntryJson.writeDdl(entry, coverage, items.add())
                        : (entry, last) -> EntryJson.write(entry, coverage, last, items.add()));
    }
}
