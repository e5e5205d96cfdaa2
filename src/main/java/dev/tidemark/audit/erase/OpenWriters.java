package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Waits for transactions whose changes to a table are not yet visible, and would reach the log after an erasure. */
@Singleton
class OpenWriters {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private final Database database;

    OpenWriters(Database database) {
        this.database = database;
    }

    /** Only watches the locks. Asking for one would make the application's writes queue behind it. */
    void await(Table table) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        var open = new HashSet<>(writers(table));
        while (!open.isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new ApiException(
                        ErrorCode.UNAVAILABLE,
                        "A transaction that wrote to " + table.name() + " is still open, and may yet log these values.",
                        "Nothing was erased. Try again once it has ended.");
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            open.retainAll(writers(table));
        }
    }

    /** Each holds a write lock on the intake, and on the table or one of its partitions. */
    private Set<String> writers(Table table) {
        return Set.copyOf(database.autoCommit(connection -> Sql.list(
                connection,
                """
                with held as materialized (
                  select virtualtransaction, relation, locktype, transactionid from pg_catalog.pg_locks
                   where granted and (locktype = 'transactionid' or mode = 'RowExclusiveLock' and database = (
                           select oid from pg_catalog.pg_database where datname = current_database())))
                select transactionid::text from held
                 where locktype = 'transactionid' and virtualtransaction in (
                         select virtualtransaction from held where relation = 'tidemark.intake'::regclass
                         intersect
                         select virtualtransaction from held
                          where coalesce(pg_partition_root(relation), relation) in (
                                  select c.oid from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                                   where n.nspname = ? and c.relname = ?))""",
                row -> row.getString(1),
                table.name().schema(),
                table.name().name())));
    }
}
