package dev.tidemark.capture.intake;

import dev.tidemark.capture.intake.IntakeBatches.Transaction;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A transaction in an {@link IntakeTable}, with what it takes to seal it apart from the others. */
public record WaitingTransaction(Transaction transaction, String clusterIdentity, long changes) {
    /** Picks one transaction's rows. Takes its id and its cluster identity. */
    public static final String ROWS = "xid = ?::text::xid8 and starts_with((change).source, ?)";

    /**
     * The first ones in sealing order. Grouping all rows at once would need temporary files. This walks the index, sums
     * up one transaction at a time in a hash table, and keeps only the first.
     */
    public static List<WaitingTransaction> first(Connection connection, IntakeTable table, int most)
            throws SQLException {
        // A queue's ids are its order, so the later ones need no look.
        String ids = "select distinct on (xid) xid from %s where %s order by xid limit %s"
                .formatted(table.name(), table.condition(), table.equals(IntakeTable.INTAKE) ? "all" : most);
        Sql.execute(connection, "set local enable_sort = off");
        var first = Sql.list(
                connection,
                "select own.* from (%s) id, lateral (%s) own order by last_seq limit %s"
                        .formatted(ids, table.transactions("xid = id.xid"), most),
                row -> new WaitingTransaction(
                        new Transaction(
                                row.getLong("number"),
                                row.getLong("last_seq"),
                                row.getLong("last_micros"),
                                row.getBoolean("revisits")),
                        row.getString("home"),
                        row.getLong("changes")));
        Sql.execute(connection, "set local enable_sort = on");
        return first;
    }

    /** The leading transactions that stay within both limits, and at least the first. */
    public static List<WaitingTransaction> leading(
            List<WaitingTransaction> all, int mostTransactions, int mostChanges) {
        int taken = 0;
        long changes = 0;
        while (taken < Math.min(all.size(), mostTransactions)) {
            changes += all.get(taken).changes();
            if (taken > 0 && changes > mostChanges) {
                break;
            }
            taken++;
        }
        return List.copyOf(all.subList(0, taken));
    }
}
