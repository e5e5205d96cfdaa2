package dev.tidemark.feed.changes;

import dev.tidemark.catalog.Table;
import dev.tidemark.feed.listing.FilterParameters;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.search.InterleavedEntries;
import dev.tidemark.log.search.RowSetScan;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.Sieve;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request's filters, bound to its scope: which entries match, and which index finds them. */
final class EntryFilter implements Predicate<Entry> {
    private record Row(UUID id, List<Integer> keyColumnIds) {}

    private final FilterParameters parameters;
    private final Coverage coverage;
    private final @Nullable ColumnFilter column;
    private final byte @Nullable [] actor;

    /** The row that {@code key} names, in the table and in those that it replaced. Empty without that filter. */
    private final List<Row> rows;

    private final @Nullable Sieve sieve;

    EntryFilter(FilterParameters parameters, Coverage coverage, @Nullable ColumnFilter column) {
        this.parameters = parameters;
        this.coverage = coverage;
        this.column = column;
        actor = parameters.actor() == null ? null : parameters.actor().getBytes(StandardCharsets.UTF_8);
        rows = parameters.key() == null ? List.of() : rows(coverage, parameters.key());
        sieve = sieve(parameters.op(), column);
    }

    /** For an entry of one of the scope's tables. */
    @Override
    public boolean test(Entry entry) {
        return (parameters.op().isEmpty()
                        ? entry.op() != Op.ERASE
                        : parameters.op().contains(entry.op()))
                && (actor == null || Arrays.equals(actor, entry.actor()))
                && (rows.isEmpty() || rows.stream().anyMatch(row -> concerns(row, entry)))
                && (column == null || column.test(entry))
                && coverage.shows(entry);
    }

    /** The entries that may match. */
    Entries open(LogStore log, Connection connection, LogQuery range) throws SQLException {
        var query = range.byActor(parameters.actor());
        if (!rows.isEmpty()) {
            return InterleavedEntries.of(
                    List.of(
                            RowSetScan.open(
                                    log,
                                    connection,
                                    query,
                                    rows.stream().map(Row::id).toList(),
                                    List.of()),
                            log.open(connection, query.events())),
                    query.descending());
        }
        boolean namesEvents = parameters.op().stream().anyMatch(Op::concernsWholeTable);
        if (sieve == null) {
            return log.open(connection, namesEvents ? query.events() : query);
        }
        return namesEvents
                ? log.openBoth(connection, query.through(sieve), query.events())
                : log.open(connection, query.through(sieve));
    }

    /** Null if all entries are wanted, or no row's. */
    private static @Nullable Sieve sieve(List<Op> ops, @Nullable ColumnFilter column) {
        if (column != null) {
            return new Sieve(Set.of(Op.UPDATE), column.names());
        }
        var ofRows = ops.stream().filter(op -> !op.concernsWholeTable()).collect(Collectors.toSet());
        return ofRows.isEmpty() ? null : new Sieve(ofRows, List.of());
    }

    /** Without its table's truncates and resets, a row's history would have holes that nothing shows. */
    static boolean concernsEveryRow(Entry event) {
        return event.op() == Op.TRUNCATE || event.breaksHistory();
    }

    private static boolean concerns(Row row, Entry entry) {
        if (!entry.op().changesOneRow()) {
            return concernsEveryRow(entry);
        }
        // Under an earlier key of other columns, the same values named another row.
        return row.id().equals(entry.rowId()) && entry.shape().body().key().equals(row.keyColumnIds());
    }

    private static List<Row> rows(Coverage coverage, String key) {
        if (coverage.scope().kind() != Scope.Kind.TABLES || coverage.tables().size() != 1) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "key needs a scope of one table.", "Give table once.");
        }
        Table table = coverage.tables().iterator().next();
        var rows = new ArrayList<>(List.of(row(table, key)));
        for (int tableId : coverage.departed().keySet()) {
            try {
                rows.add(row(coverage.catalog().byId(tableId).orElseThrow(), key));
            } catch (ApiException otherKey) {
                // The swap changed the key, so no row before it had this one. The swap's reset is in the answer.
            }
        }
        return rows;
    }

    private static Row row(Table table, String key) {
        return new Row(
                RowId.of(table.id(), TypedKey.parse(table, key)),
                table.shape().body().key());
    }
}
