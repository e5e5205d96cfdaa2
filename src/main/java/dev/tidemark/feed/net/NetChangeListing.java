package dev.tidemark.feed.net;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listing;
import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pages of net changes. The cursor holds the range that the first page fixed, and how far the pages have got. */
final class NetChangeListing implements Listing {
    private record Progress(Range range, Mark reached) {}

    /** An export takes every part, so it is worth an outline of a far longer range than one page is. */
    private static final int PARTS_OF_AN_EXPORT = 100;

    private final LogStore log;
    private final GapStore gapStore;
    private final NetOutlines outlines;
    private final RangeRequest request;
    private final int limit;
    private final boolean export;
    private @Nullable Token cursor;

    NetChangeListing(
            LogStore log,
            GapStore gapStore,
            NetOutlines outlines,
            RangeRequest request,
            @Nullable Token cursor,
            int limit,
            boolean export) {
        this.export = export;
        this.outlines = outlines;
        this.log = log;
        this.gapStore = gapStore;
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
        Gaps gaps = gapStore.in(connection, history.head()).inDatabase();
        Progress progress = cursor == null ? begin(history, coverage, gaps) : resume(cursor, history, coverage, gaps);
        Mark completeFrom =
                cursor == null && !request.hasStart() ? progress.range().horizon() : null;
        Range range = progress.range();
        var net = NetRange.of(log, connection, coverage, range, request.partial());
        if (cursor == null) {
            net.checkKeys(log, connection);
        }
        var items = new Items(limit, maxBytes);
        // An outline has no place for the entries that a partial answer names as gaps.
        var outline = request.partial()
                ? Optional.<NetOutline>empty()
                : cursor == null
                        ? outlines.make(connection, net, range, export ? PARTS_OF_AN_EXPORT * limit : limit)
                        : outlines.find(coverage, range);
        var stop = outline.isPresent()
                ? outline.get().fill(log, connection, net, progress.reached(), items)
                : new NetChangeScan(log, connection, net, progress.reached(), items).run();
        if (stop.isEmpty()) {
            outlines.forget(coverage, range);
        }
        cursor = stop.map(reached -> range.cursor(Token.Purpose.NET_CHANGES, range.until(), range.after(), reached))
                .orElse(null);
        return items.finish(cursor == null ? null : cursor.toString(), cursor != null)
                .with("until", range.token(range.until()).toString())
                .gaps(net.gaps(), false)
                .completeFrom(completeFrom);
    }

    @Override
    public @Nullable Object question() {
        return cursor == null ? null : List.of(cursor, limit, request.partial());
    }

    @Override
    public Listing copy() {
        return new NetChangeListing(log, gapStore, outlines, request, cursor, limit, export);
    }

    @Override
    public void skip(Page page) {
        cursor = ChangeQuery.parseCursor(page.next());
    }

    private Progress begin(History history, Coverage coverage, Gaps gaps) throws SQLException {
        Range range = request.resolve(history, coverage, gaps);
        // Without a start they would begin at the archive's end, and be taken for those of all that is kept.
        if (!request.partial() && range.gaps().stream().anyMatch(gap -> gap.is(Gap.ARCHIVED))) {
            throw range.gone(ErrorCode.HISTORY_INCOMPLETE);
        }
        return new Progress(range, range.keptAfter());
    }

    private Progress resume(Token cursor, History history, Coverage coverage, Gaps gaps) throws SQLException {
        cursor.require(Token.Purpose.NET_CHANGES, coverage.scope(), coverage.catalog());
        List<Mark> marks = cursor.readPayload(
                payload -> List.of(Mark.read(payload), Mark.read(payload), Range.toldHorizon(payload)));
        var range = new Range(coverage, gaps, history.requireKnown(marks.get(0)), history.requireKnown(cursor.mark()));
        return new Progress(
                request.partial() ? range : range.requireKept(marks.get(2)),
                range.keptAfter().max(marks.get(1)));
    }
}
