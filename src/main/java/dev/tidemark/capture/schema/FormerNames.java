package dev.tidemark.capture.schema;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.Optional;

/** The sealer's statements on {@code tidemark.former_name}: the names that tables gave up, and who took them. */
final class FormerNames {
    private FormerNames() {}

    /** Leaves out a name that the table had only within this transaction, on the way to another. */
    static void vacate(LogWriter log, int tableId, TableName name) throws SQLException {
        Sql.update(
                log.connection(), """
                insert into tidemark.former_name (table_id, schema_name, table_name, version, position, committed_at)
                select * from (values (?, ?::name, ?::name, ?, ?, ?::timestamptz)) vacated (table_id, s, t, version, p, at)
                 where not exists (select from tidemark.former_name earlier
                                    where (earlier.table_id, earlier.version) = (vacated.table_id, vacated.version))
                on conflict (schema_name, table_name) where successor_id is null do update
                set (table_id, version, position, committed_at)
                  = (excluded.table_id, excluded.version, excluded.position, excluded.committed_at)""", tableId, name.schema(), name.name(), log.version(), log.position(), log.time());
    }

    /** Returns the table that last gave the name up, unless that is the taker itself. */
    static Optional<Integer> take(LogWriter log, TableName name, int tableId) throws SQLException {
        return Sql.first(
                log.connection(), """
                        update tidemark.former_name set successor_id = ?
                         where schema_name = ?::name and table_name = ?::name and successor_id is null
                        returning nullif(table_id, successor_id)""", row -> row.getObject(1, Integer.class), tableId, name.schema(), name.name());
    }

    /** A table that was swapped out and dropped has passed its options on, and leaves none with its last name. */
    static boolean wasReplaced(LogWriter log, int tableId) throws SQLException {
        return Sql.one(
                log.connection(),
                "select exists (select from tidemark.former_name where table_id = ? and successor_id <> table_id)",
                row -> row.getBoolean(1),
                tableId);
    }
}
