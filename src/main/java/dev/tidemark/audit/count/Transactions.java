package dev.tidemark.audit.count;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Sql;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.feed.search.Search;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.count.Span;
import dev.tidemark.log.count.Tallies;
import dev.tidemark.log.count.Transaction;
import dev.tidemark.log.count.TransactionStore;
import dev.tidemark.log.count.Visible;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Lists committed transactions. */
@Singleton
public class Transactions {
    @Schema(
            name = "TransactionPage",
            requiredProperties = {"items", "hasMore", "gaps"})
    public record Page(
            List<Transaction> items,

            @Schema(description = "The next page's `cursor`") @Nullable
            String next,

            boolean hasMore,

            @Schema(description = "If no start was given and history has been purged: nothing after this time has been")
            @Nullable
            Instant completeFrom,

            @Schema(description = Wire.GAPS) List<NamedGap> gaps,

            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Schema(format = "date-time", description = SearchParameters.SEARCHED_TO)
            @Nullable
            String searchedTo) {}

    /** What to list. A cursor holds the rest of its range, so later pages ignore {@code range}. */
    public record Query(
            RangeRequest range,
            @Nullable Token cursor,
            @Nullable String actor,
            SearchParameters search,
            boolean descending,
            int limit) {
        public Query atMost(long transactions) {
            return new Query(range, cursor, actor, search, descending, (int) Math.min(limit, transactions));
        }
    }

    /** Bounds a page's memory, as each item lists its tables. */
    private static final int MAX_ITEMS = 10_000;

    private final LogStore log;
    private final Shapes shapes;
    private final GapStore gapStore;
    private final Searches searches;
    private final Tallies tallies;

    Transactions(LogStore log, Shapes shapes, GapStore gapStore, Searches searches, Tallies tallies) {
        this.searches = searches;
        this.gapStore = gapStore;
        this.log = log;
        this.shapes = shapes;
        this.tallies = tallies;
    }

    public Page list(Head head, Coverage coverage, Query query) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var range = range(
                    History.of(connection, head),
                    coverage,
                    gapStore.in(connection, head).inDatabase(),
                    query);
            var visible = Visible.to(connection, coverage, range.horizon());
            int limit = Math.min(query.limit(), MAX_ITEMS);
            var searched = query.search().isEmpty() ? null : search(connection, coverage, range, query, limit + 1);
            var versions = searched != null
                    ? List.copyOf(searched.firstMatches().keySet())
                    : TransactionStore.versions(
                            connection,
                            coverage,
                            visible,
                            Span.of(range),
                            query.actor(),
                            query.descending(),
                            limit + 1);
            var wanted = versions.subList(0, Math.min(limit, versions.size()));
            var items = searched != null
                    ? TransactionStore.describe(
                            connection, shapes, coverage, visible, wanted, null, searched.firstMatches())
                    : TransactionStore.describe(connection, shapes, coverage, visible, wanted, query.actor(), Map.of());
            var completeFrom = query.cursor() == null ? query.range().completeFrom(range) : null;
            long last = items.isEmpty()
                    ? (wanted.isEmpty() ? 0 : wanted.get(wanted.size() - 1))
                    : items.get(items.size() - 1).version();
            Mark served = !versions.isEmpty() && last != versions.get(versions.size() - 1)
                    ? TransactionStore.commitAtOrBefore(connection, last).orElseThrow()
                    : searched == null ? null : searched.stoppedAfter();
            if (served == null) {
                return new Page(items, null, false, completeFrom, range.namedGaps(), null);
            }
            var cursor = query.descending()
                    ? range.cursor(Token.Purpose.TRANSACTIONS, range.after(), TransactionStore.startOf(served))
                    : range.cursor(Token.Purpose.TRANSACTIONS, served, range.until());
            String searchedTo = searched == null ? null : served.committedAtText();
            return new Page(items, cursor.toString(), true, completeFrom, range.namedGaps(), searchedTo);
        });
    }

    private SearchedTransactions search(Connection connection, Coverage coverage, Range range, Query query, int limit)
            throws SQLException {
        Search search = searches.read(connection, query.search(), coverage);
        return SearchedTransactions.find(
                entries -> query.actor() == null
                        ? searches.open(connection, search, coverage, entries)
                        : log.open(connection, entries.byActor(query.actor())),
                entry -> range.keeps(entry) && coverage.shows(entry) && search.test(entry),
                coverage,
                Span.of(range),
                query.descending(),
                limit);
    }

    public Transaction get(Head head, Coverage coverage, long version) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var history = History.of(connection, head);
            var visible = Visible.to(connection, coverage, Mark.ORIGIN);
            var found =
                    TransactionStore.describe(connection, shapes, coverage, visible, List.of(version), null, Map.of());
            if (found.isEmpty() || version > head.version()) {
                Mark horizon = history.horizonOf(coverage);
                if (version > horizon.version()
                        && version
                                <= history.horizon(coverage.tableIdsAfter(Position.endOf(version - 1)))
                                        .version()) {
                    throw history.beforeHorizon(
                            coverage.tableIdsAfter(Position.endOf(version - 1)), ErrorCode.HISTORY_INCOMPLETE);
                }
                throw version > 0 && version <= horizon.version() ? History.incomplete(horizon) : notFound(version);
            }
            Transaction transaction = found.get(0);
            Mark end = Mark.endOf(version, Instant.parse(transaction.committedAt()));
            var gaps = gapStore.in(connection, head)
                    .inDatabase()
                    .in(coverage, TransactionStore.startOf(end), end.position());
            // If all of its entries are there, it never touched the tables that were purged or archived.
            boolean whole = hasEntries(connection, version, transaction.entries());
            return transaction.with(NamedGap.of(
                    gaps.stream().filter(gap -> !(whole && gap.isGone())).toList(), coverage));
        });
    }

    public static ApiException notFound(long version) {
        return new ApiException(
                ErrorCode.NOT_FOUND,
                "No transaction that you may read has the version " + version + ".",
                "GET /v1/transactions lists them.");
    }

    /** Whether the transaction was committed with exactly this many entries. */
    public static boolean hasEntries(Connection connection, long version, long entries) throws SQLException {
        return Sql.first(
                        connection,
                        "select true from tidemark.commit where version = ? and entries = ?",
                        row -> true,
                        version,
                        entries)
                .isPresent();
    }

    private static Range range(History history, Coverage coverage, Gaps gaps, Query query) throws SQLException {
        var cursor = query.cursor();
        if (cursor == null) {
            return query.range().resolve(history, coverage, gaps);
        }
        cursor.require(Token.Purpose.TRANSACTIONS, coverage.scope(), coverage.catalog());
        List<Mark> marks = cursor.readPayload(payload -> List.of(Mark.read(payload), Range.toldHorizon(payload)));
        var range = new Range(coverage, gaps, history.requireKnown(cursor.mark()), history.requireKnown(marks.get(0)));
        return query.range().partial() ? range : range.requireKept(marks.get(1));
    }
}
