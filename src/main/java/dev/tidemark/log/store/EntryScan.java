package dev.tidemark.log.store;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.write.LargeValues;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One open query on the log. The driver fetches by rows, not bytes, so the query leaves out large values and each is
 * read by itself when its entry's turn comes. Measuring a stored value does not load it.
 */
final class EntryScan implements Entries {
    /** A little over a default page, which looks past its last entry and would otherwise fetch twice its size. */
    static final int MAX_FETCHED_ROWS = 1024;

    private static final int INLINE_BYTES = LargeValues.SMALL_BYTES;

    /** The columns that a writer can make as large as it likes. */
    private static final List<String> UNBOUNDED = List.of("before", "after", "detail", "actor", "context");

    private static final String LARGEST_SIZE = UNBOUNDED.stream()
            .map(column -> "octet_length(" + column + ")")
            .collect(Collectors.joining(", ", "greatest(", ") + " + LargeValues.BYTES));

    /** The select list that a scan's statement must have. */
    static final String COLUMNS = "version, position, timestamptz_send(committed_at), shape_id, op, row_id, key,"
            + " previous_key, changed, shared_head, shared_tail, erased, db_user, db_role, " + LARGEST_SIZE
            + UNBOUNDED.stream()
                    .map(column ->
                            ", case when octet_length(%1$s) <= %2$s then %1$s end".formatted(column, INLINE_BYTES))
                    .collect(Collectors.joining());

    private static final int SIZE_COLUMN = 15;
    private static final String LARGE_VALUES = "select " + String.join(", ", UNBOUNDED)
            + " from tidemark.assembled_log where version = ? and position = ?";

    private final Connection connection;
    private final Shapes shapes;
    private final PreparedStatement statement;
    private final ResultSet row;
    private final LargeRowTurn turn = new LargeRowTurn();
    private Position position = Position.ORIGIN;
    private @Nullable Shape shape;
    private int fetchGrowsTo;

    EntryScan(Connection connection, Shapes shapes, String sql, int fetchedRows, Object... params) throws SQLException {
        this.connection = connection;
        this.shapes = shapes;
        statement = Sql.prepareBinary(connection, sql, params);
        statement.setFetchSize(Math.max(2, Math.min(fetchedRows, MAX_FETCHED_ROWS)));
        row = statement.executeQuery();
    }

    /** Lets each fetch be larger by the rows taken so far, so that little is fetched in vain. */
    EntryScan growingTo(int fetchedRows) {
        fetchGrowsTo = Math.min(fetchedRows, MAX_FETCHED_ROWS);
        return this;
    }

    @Override
    public @Nullable Entry next() throws SQLException {
        return advance() ? entry() : null;
    }

    @Override
    public void close() throws SQLException {
        turn.close();
        row.close();
        statement.close();
    }

    boolean advance() throws SQLException {
        if (!row.next()) {
            return false;
        }
        if (row.getFetchSize() < fetchGrowsTo) {
            row.setFetchSize(row.getFetchSize() + 1);
        }
        position = new Position(row.getLong(1), row.getInt(2));
        return true;
    }

    Position position() {
        return position;
    }

    Entry entry() throws SQLException {
        int largest = row.getInt(SIZE_COLUMN);
        if (largest <= INLINE_BYTES) {
            return entry(row, SIZE_COLUMN + 1);
        }
        if (largest > LargeRowTurn.BYTES) {
            turn.take();
        }
        try (var single = Sql.prepareBinary(connection, LARGE_VALUES, position.version(), position.position());
                var values = single.executeQuery()) {
            values.next();
            return entry(values, 1);
        }
    }

    private Entry entry(ResultSet values, int first) throws SQLException {
        int shapeId = row.getInt(4);
        if (shape == null || shape.id() != shapeId) {
            shape = shapes.byId(connection, shapeId);
        }
        return new Entry(
                position.version(),
                position.position(),
                ByteBuffer.wrap(row.getBytes(3)).getLong() + Times.POSTGRES_EPOCH_MICROS,
                shape,
                Op.ofCode(row.getBytes(5)[0]),
                (UUID) row.getObject(6),
                row.getBytes(7),
                row.getBytes(8),
                row.getBytes(9),
                row.getInt(10),
                row.getInt(11),
                values.getBytes(first),
                values.getBytes(first + 1),
                values.getBytes(first + 2),
                row.getBytes(12),
                values.getBytes(first + 3),
                values.getBytes(first + 4),
                row.getBytes(13),
                row.getBytes(14));
    }
}
