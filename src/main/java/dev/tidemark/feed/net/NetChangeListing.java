package dev.tidemark.feed.net;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listing;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pages of net changes. The cursor holds the range that the first page fixed, and how far the pages have got. */
final class NetChangeListing implements Listing {
    private record Progress(Range range, Mark reached) {}

    /** An export takes every part, so it is worth an outline of a far longer range than one page is. */
    private static final int PARTS_OF_AN_EXPORT = 100;

    private final LogStore log;
    private final NetOutlines outlines;
    private final RangeRequest request;
    private final int limit;
    private final boolean export;
    private @Nullable Token cursor;

    NetChangeListing(
            LogStore log,
            NetOutlines outlines,
            RangeRequest request,
            @Nullable Token cursor,
            int limit,
            boolean export) {
        this.export = export;
        this.outlines = outlines;
        this.log = log;
        this.request = request;
        this.cursor = cursor;
        this.limit = limit;
    }

    @Override
    public Instant settleUntil() {
        return cursor == null ? request.settleUntil() : Instant.EPOCH;
    }

    @Override
    public Items next(Connection connection, History history, Coverage coverage, long maxBytes) throws SQLException {
        Progress progress = cursor == null ? begin(history, coverage) : resume(cursor, history, coverage);
        Range range = progress.range();
        var net = NetRange.of(log, connection, coverage, range);
        if (cursor == null) {
            net.requireKeys(log, connection);
        }
        var items = new Items(limit, maxBytes);
        Token until = coverage.token(range.until());
        var outline = cursor == null
                ? outlines.make(connection, net, range, export ? PARTS_OF_AN_EXPORT * limit : limit)
                : outlines.find(coverage, range);
        var stop = outline.isPresent()
                ? outline.get().fill(log, connection, net, progress.reached(), items)
                : new NetChangeScan(log, connection, net, progress.reached(), items).run();
        if (stop.isEmpty()) {
            outlines.forget(coverage, range);
        }
        cursor = stop.map(reached -> until.with(Token.Purpose.NET_CHANGES, range.after(), reached))
                .orElse(null);
        return items.finish(cursor == null ? null : cursor.toString(), cursor != null)
                .with("until", until.toString())
                .completeFrom(range.fromHorizon() ? range.after() : null);
    }

    @Override
    public @Nullable Object question() {
        return cursor == null ? null : List.of(cursor, limit);
    }

    @Override
    public Listing copy() {
        return new NetChangeListing(log, outlines, request, cursor, limit, export);
    }

    @Override
    public void skip(Page page) {
        cursor = ChangeQuery.parseCursor(page.next());
    }

    private Progress begin(History history, Coverage coverage) throws SQLException {
        Range range = request.resolve(history, coverage);
        return new Progress(range, range.after());
    }

    private static Progress resume(Token cursor, History history, Coverage coverage) throws SQLException {
        Mark until = cursor.require(Token.Purpose.NET_CHANGES, coverage.scope(), coverage.catalog())
                .mark();
        Progress progress = cursor.readPayload(payload -> {
            Mark after = Mark.read(payload);
            return new Progress(new Range(after, until, false), after.max(Mark.read(payload)));
        });
        history.requireKnown(until);
        if (history.horizonOf(coverage)
                .isAfter(history.requireKnown(progress.range().after()))) {
            throw History.expired();
        }
        return progress;
    }
}
