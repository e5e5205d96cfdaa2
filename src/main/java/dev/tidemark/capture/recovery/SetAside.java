package dev.tidemark.capture.recovery;

import dev.tidemark.capture.intake.IntakeTable;
import dev.tidemark.capture.intake.WaitingTransaction;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables whose changes cannot be sealed for now, and the queues that keep those changes. Letting a table's later
 * changes pass the one that failed would put its history out of order, so they join the queue. This is the sealer's
 * copy, and must be thrown away if a round does not commit.
 */
public final class SetAside {
    /** Why a table waits, and where. */
    public record Reason(long queue, String problem) {}

    private static final String TABLE_ID = "split_part((change).source, ' ', 2)::integer";

    private final Map<Integer, Reason> byTable = new HashMap<>();

    /** Whether some of the table's changes wait, with all their values. For callers outside the sealer. */
    public static boolean holds(Connection connection, int tableId) throws SQLException {
        return Sql.one(
                connection,
                "select exists (select from tidemark.set_aside_table where table_id = ?)",
                row -> row.getBoolean(1),
                tableId);
    }

    public void reload(Connection connection) throws SQLException {
        byTable.clear();
        Sql.forEach(
                connection,
                "select table_id, queue, problem from tidemark.set_aside_table",
                row -> byTable.put(row.getInt(1), new Reason(row.getLong(2), row.getString(3))));
    }

    public boolean holds(int tableId) {
        return !byTable.isEmpty() && byTable.containsKey(tableId);
    }

    public Map<Integer, Reason> byTable() {
        return Map.copyOf(byTable);
    }

    public Set<Long> queues() {
        var queues = new TreeSet<Long>();
        byTable.values().forEach(reason -> queues.add(reason.queue()));
        return queues;
    }

    /** Gives those of the tables that have no queue a new one, which they share. */
    public void addTables(Connection connection, Collection<Integer> tableIds, String problem) throws SQLException {
        Sql.update(
                connection, """
                insert into tidemark.set_aside_table
                select unnest(?), (select nextval('tidemark.intake_order')), ? on conflict do nothing""", tableIds.stream().mapToInt(Integer::intValue).toArray(), problem);
        reload(connection);
    }

    /** Moves all of a transaction out of the intake. Its events that name no table go: comparing the catalogs replaces them. */
    public void addTransaction(Connection connection, WaitingTransaction failed, String problem) throws SQLException {
        long xid = failed.transaction().xid();
        // Sorting a large transaction's rows to find its few tables would need temporary files.
        Sql.execute(connection, "set local enable_sort = off");
        var tableIds = Sql.list(
                connection,
                "select distinct " + TABLE_ID + " from tidemark.intake where " + WaitingTransaction.ROWS + " and "
                        + TABLE_ID + " <> 0",
                row -> row.getInt(1),
                xid,
                failed.clusterIdentity());
        addTables(connection, tableIds, problem);
        copyRows(connection, xid, failed.clusterIdentity());
        Sql.update(
                connection,
                "delete from tidemark.intake where " + WaitingTransaction.ROWS,
                xid,
                failed.clusterIdentity());
    }

    /** Appends those of a transaction's intake rows whose table has a queue. */
    public void copyRows(Connection connection, long xid, String clusterIdentity) throws SQLException {
        Sql.update(connection, """
                insert into tidemark.set_aside
                select queue, (select nextval('tidemark.intake_order')::text::xid8), change
                  from (select change, (select queue from tidemark.set_aside_table where table_id = %s)
                          from tidemark.intake where %s offset 0) own
                 where queue is not null""".formatted(TABLE_ID, WaitingTransaction.ROWS), xid, clusterIdentity);
    }

    /** Ends the queue if it is empty, and then returns its tables. */
    public List<Integer> endIfEmpty(Connection connection, long queue) throws SQLException {
        var table = IntakeTable.setAside(queue);
        var freed = Sql.list(
                connection,
                "delete from tidemark.set_aside_table where %2$s and not exists (select from %1$s where %2$s) returning table_id"
                        .formatted(table.name(), table.condition()),
                row -> row.getInt(1));
        freed.forEach(byTable::remove);
        return freed;
    }

    /** Gives up one table's changes. */
    public void discard(Connection connection, int tableId) throws SQLException {
        Sql.update(connection, """
                with freed as (delete from tidemark.set_aside_table where table_id = ? returning *)
                delete from tidemark.set_aside
                 where queue = (select queue from freed) and %s = (select table_id from freed)""".formatted(TABLE_ID), tableId);
        byTable.remove(tableId);
    }
}
