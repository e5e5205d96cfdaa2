package dev.tidemark.feed.listing;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.delivery.export.CsvColumn;
import dev.tidemark.delivery.export.Export;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.delivery.live.Delivery;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.log.Head;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Answers with one page of a {@link Listing}, or with all of it if an export was asked for. */
@Singleton
public class Listings {
    /** A scope as it stands at a head. */
    public record View(Head head, Coverage coverage) {}

    private static final int DEFAULT_LIMIT = 1000;

    private final ReadAhead ahead = new ReadAhead();
    private final AtomicInteger reading = new AtomicInteger();
    private final Sealer sealer;
    private final Scopes scopes;
    private final LogStore log;
    private final Delivery delivery;
    private final PageBudget budget;

    Listings(Sealer sealer, Scopes scopes, LogStore log, Delivery delivery, PageBudget budget) {
        this.budget = budget;
        this.sealer = sealer;
        this.scopes = scopes;
        this.log = log;
        this.delivery = delivery;
    }

    public static int pageLimit(@Nullable Integer limit) {
        return limit == null ? DEFAULT_LIMIT : Items.requireLimit(limit);
    }

    public CompletionStage<byte @Nullable []> answer(
            RoutingContext request,
            ScopeParameters scope,
            @Nullable Integer limit,
            IntFunction<Listing> withLimit,
            String name,
            List<CsvColumn> columns) {
        var format = ExportFormat.of(request);
        if (format.isPresent() && limit != null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "An export holds the whole range, so it takes no limit.",
                    "Leave limit out, and narrow the range instead.");
        }
        var listing = withLimit.apply(format.isPresent() ? Export.PART_ITEMS : pageLimit(limit));
        var loop = EventLoop.of(request);
        return view(loop, sealer.settled(listing.settleUntil()), scope, Caller.of(request))
                .thenCompose(view -> format.isPresent()
                        ? delivery.export(request, format.get(), name, source(listing, view, columns))
                        : budget.handOver(page(loop, listing, view), loop).thenApply(Page::json));
    }

    /** Completes on the event loop. */
    public CompletableFuture<View> view(
            EventLoop loop, CompletableFuture<Head> head, ScopeParameters scope, Caller caller) {
        return loop.adopt(head)
                .thenCompose(reached -> loop.adoptIfPending(scopes.cover(scope, reached, caller))
                        .thenApply(found -> new View(reached, found)));
    }

    /** The listing's next page. Completes on the event loop. */
    public CompletableFuture<Page> page(EventLoop loop, Listing listing, View view) {
        return loop.adoptIfPending(ahead.take(listing.question(), view)).thenCompose(found -> {
            found.ifPresent(listing::skip);
            return found.map(CompletableFuture::completedFuture).orElseGet(() -> readPage(loop, listing, view));
        });
    }

    /** Reading ahead does not begin while other pages are being read, when no core is idle. */
    private CompletableFuture<Page> readPage(EventLoop loop, Listing listing, View view) {
        return loop.blocking(() -> listing.around(
                        view.head(),
                        view.coverage(),
                        () -> budget.read(
                                maxBytes -> read(listing, view, maxBytes).toPage())))
                .thenApply(page -> {
                    if (PagesAhead.shouldFollow(page) && reading.get() == 0) {
                        ahead.offer(listing, view, earlyReader(loop), budget.allowance());
                    }
                    return page;
                });
    }

    private PagesAhead.Reader earlyReader(EventLoop loop) {
        return (listing, view, sink) -> loop.blocking(() -> log.snapshot(view.head(), connection -> {
            listing.read(connection, History.of(connection, view.head()), view.coverage(), sink);
            return sink;
        }));
    }

    /** Blocks. */
    private Items read(Listing listing, View view, long maxBytes) {
        reading.incrementAndGet();
        try {
            return log.snapshot(
                    view.head(),
                    connection ->
                            listing.next(connection, History.of(connection, view.head()), view.coverage(), maxBytes));
        } finally {
            reading.decrementAndGet();
        }
    }

    /** Every part is read against one head, so an export ends although writes go on. */
    private Export.Source source(Listing listing, View view, List<CsvColumn> columns) {
        return new Export.Source() {
            @Override
            public Items next(long maxBytes) {
                return listing.around(view.head(), view.coverage(), () -> read(listing, view, maxBytes));
            }

            @Override
            public List<CsvColumn> columns() {
                return columns;
            }
        };
    }
}
