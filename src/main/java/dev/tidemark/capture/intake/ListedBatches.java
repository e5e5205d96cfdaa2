package dev.tidemark.capture.intake;

import dev.tidemark.db.Sql;
import dev.tidemark.log.write.LogWriter;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the listed transactions one by one. That is slower than {@link BacklogBatches}, but needs no temporary files
 * at any size: it sorts only the places of rows, and only as many at a time as fit in memory.
 */
public final class ListedBatches implements IntakeBatches {
    private static final int ROWS_PER_SORT = 150_000;

    private final LogWriter log;
    private final IntakeTable table;
    private final List<WaitingTransaction> listed;
    private final PreparedStatement statement;
    private @Nullable ResultSet rows;
    private int index;
    private int sortedRows;
    private long afterSeq;

    public ListedBatches(LogWriter log, IntakeTable table, List<WaitingTransaction> listed) throws SQLException {
        this.log = log;
        this.table = table;
        this.listed = listed;
        statement = Sql.prepareBinary(log.connection(), """
                select record_send(c), place, seq
                  from (select tid, (c).seq from (%s) own where starts_with((c).source, ?) and (c).seq > ?
                         order by seq limit %s) next,
                       lateral (%s) fetched""".formatted(
                        table.rows("xid = ?::text::xid8"), ROWS_PER_SORT, table.rowAt("next.tid")));
        statement.setFetchSize(ROWS);
    }

    @Override
    public IntakeTable table() {
        return table;
    }

    @Override
    public List<Fetched> next() throws SQLException {
        // The driver cannot fetch during a COPY on the same connection.
        log.connection();
        var batch = new ArrayList<Fetched>();
        while (batch.size() < ROWS && index < listed.size()) {
            WaitingTransaction current = listed.get(index);
            if (rows == null) {
                statement.setLong(1, current.transaction().xid());
                statement.setString(2, current.clusterIdentity());
                statement.setLong(3, afterSeq);
                rows = statement.executeQuery();
                sortedRows = 0;
            }
            if (rows.next()) {
                batch.add(new Fetched(current.transaction(), rows.getBytes(1), rows.getString(2)));
                afterSeq = rows.getLong(3);
                sortedRows++;
            } else {
                rows = null;
                if (sortedRows < ROWS_PER_SORT) {
                    index++;
                    afterSeq = 0;
                }
            }
        }
        return batch;
    }

    /** Call it once, at the end. */
    @Override
    public long removeTaken() throws SQLException {
        long removed = 0;
        for (WaitingTransaction taken : listed) {
            removed += Sql.update(
                    log.connection(),
                    "delete from " + table.name() + " where " + table.condition() + " and " + WaitingTransaction.ROWS,
                    taken.transaction().xid(),
                    taken.clusterIdentity());
        }
        return removed;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
