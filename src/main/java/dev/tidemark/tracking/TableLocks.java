package dev.tidemark.tracking;

import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;

/**
 * Gets past autovacuum, which gives up a table only to a session that has waited longer than
 * {@link TriggerStore#limitLockWaits} allows.
 */
@Singleton
class TableLocks {
    private static final String VACUUMED = """
            select format('lock table only %%s in share update exclusive mode', relation::regclass)
              from pg_locks
             where relation = any ((select tidemark.members_of(%s))::oid[]) and mode = 'ShareUpdateExclusiveLock' and granted
               and database = (select oid from pg_database where datname = current_database())""";

    private final Database database;

    TableLocks(Database database) {
        this.database = database;
    }

    /** Runs a transaction that locks the relation, and runs it again if autovacuum was in its way. */
    <T> T onRelation(long relation, Supplier<T> transaction) {
        return run("?::oid", relation, transaction);
    }

    /** The same for a tracked table. */
    <T> T onTable(int tableId, Supplier<T> transaction) {
        return run("tidemark.locate(?::integer, tidemark.home())", tableId, transaction);
    }

    private <T> T run(String relation, long param, Supplier<T> transaction) {
        try {
            return transaction.get();
        } catch (DatabaseException failure) {
            List<String> locks = failure.isLockTimeout()
                    ? database.autoCommit(connection ->
                            Sql.list(connection, VACUUMED.formatted(relation), row -> row.getString(1), param))
                    : List.of();
            if (locks.isEmpty()) {
                throw failure;
            }
            locks.forEach(this::outwait);
            return transaction.get();
        }
    }

    /** No write queues behind this lock, and a transaction that holds nothing else is part of no deadlock. */
    private void outwait(String lock) {
        database.transaction(connection -> {
            Sql.execute(connection, """
                    select set_config('lock_timeout', (setting::int + 1000)::text, true)
                      from pg_settings where name = 'deadlock_timeout';""" + lock);
            return true;
        });
    }
}
