package dev.tidemark.capture.schema;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sealer's statements on {@code tidemark.former_name}: the names that tables gave up, and who took them. */
public final class FormerNames {
    private FormerNames() {}

    /** Leaves the name, with the table's options, to the next table that takes it. */
    static void vacate(LogWriter log, int tableId, TableName name) throws SQLException {
        add(log, tableId, name, null);
    }

    /** Leaves nothing with the name. It is still noted, for the keys that list the table by it. */
    static void abandon(LogWriter log, int tableId, TableName name) throws SQLException {
        add(log, tableId, name, tableId);
    }

    /** A table has one row to a transaction: for the first name that it leaves to another, if there is one. */
    private static void add(LogWriter log, int tableId, TableName name, @Nullable Integer successorId)
            throws SQLException {
        Sql.update(
                log.connection(),
                "delete from tidemark.former_name where table_id = ? and version = ? and successor_id = table_id",
                tableId,
                log.version());
        Sql.update(
                log.connection(),
                """
                insert into tidemark.former_name (table_id, schema_name, table_name, version, position, committed_at, successor_id)
                select * from (values (?, ?::name, ?::name, ?, ?, ?::timestamptz, ?::integer)) vacated (table_id, s, t, version)
                 where not exists (select from tidemark.former_name earlier
                                    where (earlier.table_id, earlier.version) = (vacated.table_id, vacated.version))
                on conflict (schema_name, table_name) where successor_id is null do update
                set (table_id, version, position, committed_at)
                  = (excluded.table_id, excluded.version, excluded.position, excluded.committed_at)""",
                tableId,
                name.schema(),
                name.name(),
                log.version(),
                log.position(),
                log.time(),
                successorId);
    }

    /** Returns the table that last gave the name up, unless that is the taker itself. */
    static Optional<Integer> take(LogWriter log, TableName name, int tableId) throws SQLException {
        return Sql.first(
                log.connection(), """
                        update tidemark.former_name set successor_id = ?
                         where schema_name = ?::name and table_name = ?::name and successor_id is null
                        returning nullif(table_id, successor_id)""", row -> row.getObject(1, Integer.class), tableId, name.schema(), name.name());
    }

    /**
     * Notes that the taker of a table's name is a copy of it, if the swap looks like a migration's.
     *
     * @param namesTell if not, only a swap within one transaction counts
     */
    static void noteCopy(LogWriter log, int tableId, TableName name, boolean namesTell) throws SQLException {
        Sql.update(log.connection(), """
                update tidemark.former_name set by_copy = ? or version = ?
                 where (table_id, version) = (select table_id, max(version) from tidemark.former_name
                                               where table_id = ? and schema_name = ?::name and table_name = ?::name
                                               group by 1)""", namesTell, log.version(), tableId, name.schema(), name.name());
    }

    /** The name in which another table replaced this one, unless this one has given up a further name since. */
    public static Optional<TableName> replacedAs(LogWriter log, int tableId) throws SQLException {
        return Sql.first(
                log.connection(),
                "select schema_name, table_name from tidemark.replaced_as(?)",
                row -> new TableName(row.getString(1), row.getString(2)),
                tableId);
    }
}
