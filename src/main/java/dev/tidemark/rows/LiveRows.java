package dev.tidemark.rows;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.Work;
import dev.tidemark.log.Head;
import dev.tidemark.log.store.Standby;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * Reads a table's current rows in pages, each from a short transaction of its own. Every method blocks.
 *
 * <p>A page may be newer than the caller's head, and may come from a table that DDL changed or put in the place of the
 * one meant. So take a fresh head after reading, and check the log for what happened to the table in between.
 */
@Singleton
public class LiveRows {
    /** Some rows, and whether others were left out for lack of room. */
    public record Page(List<LiveRow> rows, boolean more) {}

    private interface Reading {
        Page read(PageReader reader, KeyOrder order) throws SQLException;
    }

    private static final int KEYS_PER_STATEMENT = 200;
    private static final String NO_PRIVILEGE = "42501";
    /** An unknown table, column, type, operator or schema, or types that no longer go together. */
    private static final Set<String> DEFINITION_CHANGED =
            Set.of("42P01", "42703", "42704", "42883", "3F000", "42804", "42809", "42846");

    // With row_security off, a policy that would hide rows raises an error. The lock comes before the snapshot, because
    // a table that was truncated or rewritten looks empty to an older one.
    // A read that holds its table and waits for a partition or a membership table may be what a migration of both waits
    // for. It lets go well within deadlock_timeout, after which PostgreSQL could abort the migration.
    private static final String PREPARE = """
            set local row_security = off; set local lock_timeout = '2s'; set local search_path = pg_catalog, pg_temp;
            set local quote_all_identifiers = off; set local jit = off;
            lock table only %s in access share mode;
            set local lock_timeout = '200ms';
            lock table %s in access share mode""";
    private static final Duration RETRY_LOCKS_FOR = Duration.ofSeconds(2);

    private final Database database;
    private final Standby standby;

    LiveRows(Database database, Standby standby) {
        this.standby = standby;
        this.database = database;
    }

    /**
     * The rows that follow a key in the order of the key's index. The row that reaches {@code maxBytes} is the last.
     *
     * @param afterKey the previous page's last key, or null to begin
     */
    public Page after(RowQuery query, byte @Nullable [] afterKey, int maxRows, long maxBytes) {
        return read(database::snapshot, query, following(afterKey, maxRows, maxBytes));
    }

    /** The same from the read replica, if that has reached the head. The rows are no older than the head. */
    public Page after(Head head, RowQuery query, byte @Nullable [] afterKey, int maxRows, long maxBytes) {
        return read(work -> standby.snapshot(head, work), query, following(afterKey, maxRows, maxBytes));
    }

    /** Those rows with these keys that exist and pass the filter. Each key lists its values in key order. */
    public Page withKeys(RowQuery query, List<byte[]> keys, long maxBytes) {
        return read(database::snapshot, query, (reader, order) -> {
            var rows = new ArrayList<LiveRow>();
            long room = maxBytes;
            for (int from = 0; from < keys.size(); from += KEYS_PER_STATEMENT) {
                if (room <= 0 && !rows.isEmpty()) {
                    return new Page(rows, true);
                }
                var some = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_STATEMENT));
                var page = reader.read(order.among(some), some.size(), room);
                rows.addAll(page.rows());
                if (page.more()) {
                    return new Page(rows, true);
                }
                room -= page.rows().stream().mapToLong(row -> row.row().length).sum();
            }
            return new Page(rows, false);
        });
    }

    /** The indexes of the keys that follow {@code afterKey} (null: all), in that order. No such rows need exist. */
    public static List<Integer> rank(Connection connection, Shape shape, List<byte[]> keys, byte @Nullable [] afterKey)
            throws SQLException {
        var order = KeyOrder.of(connection, shape);
        return order.rank(connection, keys, afterKey == null ? RowFilter.ALL : order.after(afterKey));
    }

    private static Reading following(byte @Nullable [] afterKey, int maxRows, long maxBytes) {
        return (reader, order) ->
                reader.read(afterKey == null ? RowFilter.ALL : order.after(afterKey), maxRows, maxBytes);
    }

    private static Page read(Function<Work<Page>, Page> snapshot, RowQuery query, Reading reading) {
        var shape = query.shape();
        long deadline = System.nanoTime() + RETRY_LOCKS_FOR.toNanos();
        while (true) {
            try {
                return snapshot.apply(connection -> {
                    Sql.execute(connection, PREPARE.formatted(shape.name().sql(), shape.fromSql()));
                    var order = KeyOrder.of(connection, shape);
                    return reading.read(new PageReader(connection, query, order), order);
                });
            } catch (DatabaseException failure) {
                if (!failure.isLockTimeout() || System.nanoTime() - deadline > 0) {
                    throw explain(failure, query);
                }
            }
        }
    }

    private static ApiException explain(DatabaseException failure, RowQuery query) {
        var table = query.shape().name();
        if (DEFINITION_CHANGED.contains(failure.sqlState())) {
            return new TableChangedException(table);
        }
        if (!failure.sqlState().equals(NO_PRIVILEGE)) {
            return failure;
        }
        // Both causes share one SQLSTATE, and the message's language is the server's choice.
        var routine = failure.serverError().map(ServerErrorMessage::getRoutine).orElse("");
        return routine.equals("check_enable_rls")
                ? new ApiException(
                        ErrorCode.CONFLICT,
                        "Row-level security would hide rows from the service's database role while it reads " + table
                                + ".",
                        "Give that role BYPASSRLS.")
                : new ApiException(
                        ErrorCode.CONFLICT,
                        "The service's database role may not read " + table + ", or a table that its rule names.",
                        "Grant that role SELECT on the table and USAGE on its schema.");
    }
}
