package dev.tidemark.audit.count;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.count.Span;
import dev.tidemark.log.count.Tallies;
import dev.tidemark.log.count.Transaction;
import dev.tidemark.log.count.TransactionStore;
import dev.tidemark.log.count.Visible;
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
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Lists committed transactions. */
@Singleton
public class Transactions {
    @Schema(
            name = "TransactionPage",
            requiredProperties = {"items", "hasMore"})
    public record Page(
            List<Transaction> items,

            @Schema(description = "The next page's `cursor`") @Nullable
            String next,

            boolean hasMore,

            @Schema(description = "If no start was given and history has been purged: the list is of later commits")
            @Nullable
            Instant completeFrom) {}

    /** What to list. A cursor holds the rest of its range, so later pages ignore {@code range}. */
    public record Query(
            RangeRequest range,
            @Nullable Token cursor,
            @Nullable String actor,
            boolean descending,
            int limit) {
        public Query atMost(long transactions) {
            return new Query(range, cursor, actor, descending, (int) Math.min(limit, transactions));
        }
    }

    /** Bounds a page's memory, as each item lists its tables. */
    private static final int MAX_ITEMS = 10_000;

    private final LogStore log;
    private final Shapes shapes;
    private final Tallies tallies;

    Transactions(LogStore log, Shapes shapes, Tallies tallies) {
        this.log = log;
        this.shapes = shapes;
        this.tallies = tallies;
    }

    public Page list(Head head, Coverage coverage, Query query) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var range = range(History.of(connection, head), coverage, query);
            var visible = Visible.to(connection, coverage);
            int limit = Math.min(query.limit(), MAX_ITEMS);
            var versions = TransactionStore.versions(
                    connection, coverage, visible, Span.of(range), query.actor(), query.descending(), limit + 1);
            var wanted = versions.subList(0, Math.min(limit, versions.size()));
            var items = TransactionStore.describe(connection, shapes, coverage, visible, wanted, query.actor());
            var completeFrom = range.fromHorizon() && range.after().version() > 0
                    ? range.after().committedAt()
                    : null;
            long last = items.isEmpty()
                    ? (wanted.isEmpty() ? 0 : wanted.get(wanted.size() - 1))
                    : items.get(items.size() - 1).version();
            if (versions.isEmpty() || last == versions.get(versions.size() - 1)) {
                return new Page(items, null, false, completeFrom);
            }
            var served = TransactionStore.commitAtOrBefore(connection, last).orElseThrow();
            var cursor = query.descending()
                    ? coverage.token(range.after()).with(Token.Purpose.TRANSACTIONS, TransactionStore.startOf(served))
                    : coverage.token(served).with(Token.Purpose.TRANSACTIONS, range.until());
            return new Page(items, cursor.toString(), true, completeFrom);
        });
    }

    public Transaction get(Head head, Coverage coverage, long version) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var horizon = History.of(connection, head).horizon(coverage.tableIds());
            var visible = Visible.to(connection, coverage);
            var found =
                    TransactionStore.describe(connection, shapes, coverage, visible, List.of(version), null).stream()
                            .findFirst();
            // One table's short retention need not hide the transactions that never touched it.
            if (version > 0
                    && version <= horizon.version()
                    && (found.isEmpty()
                            || !hasEntries(connection, version, found.get().entries()))) {
                throw History.incomplete(horizon);
            }
            return found.orElseThrow(() -> notFound(version));
        });
    }

    /** The end of a version, or of the last one before it that is still on record. */
    public static Mark endOf(Connection connection, long version) throws SQLException {
        return TransactionStore.commitAtOrBefore(connection, version).orElse(Mark.ORIGIN);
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

    private static Range range(History history, Coverage coverage, Query query) throws SQLException {
        var cursor = query.cursor();
        if (cursor == null) {
            return query.range().resolve(history, coverage);
        }
        cursor.require(Token.Purpose.TRANSACTIONS, coverage.scope(), coverage.catalog());
        return new Range(
                history.requireValid(cursor.mark(), coverage.tableIds()),
                history.requireKnown(cursor.readPayload(Mark::read)),
                false);
    }
}
