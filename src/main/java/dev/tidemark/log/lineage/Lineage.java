package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.RowMapper;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.store.LogSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Follows a row through its key changes, both ways, within a part of the log in which its table kept one key. */
public final class Lineage {
    /** One key's entries after one place and up to another. The shape is one with that key. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Stretch(Shape shape, UUID rowId, byte[] key, Position after, Position until) {
        boolean covers(Stretch other) {
            return rowId.equals(other.rowId) && !after.isAfter(other.after) && !until.isBefore(other.until);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    public record KeyAt(byte[] key, Position at) {}

    /** An entry of the row, and one beside it that may or may not be the same row in another partition. */
    public record Doubt(Position own, KeyAt other) {}

    private static final String OF_ROW = "row_id = any (array[?]) and row_id is not null";

    private final Connection connection;
    private final Shape shape;
    private final Position after;
    private final Position until;
    private final PartitionMoves moves;

    Lineage(Connection connection, Shape shape, Position after, Position until) throws SQLException {
        this.connection = connection;
        this.after = after;
        this.until = until;
        this.shape = shape;
        moves = PartitionMoves.of(connection, shape);
    }

    /** All entries of the key, whichever rows had it. */
    Stretch whole(byte[] key) {
        return new Stretch(shape, RowId.of(shape.tableId(), key), key, after, until);
    }

    /** From the key's last insert at or before the place, up to its next one. */
    public Stretch lifetime(KeyAt place) throws SQLException {
        var rowId = RowId.of(shape.tableId(), place.key());
        return new Stretch(
                shape,
                rowId,
                place.key(),
                beforeInsert(rowId, place.at(), "<=", " desc")
                        .filter(after::isBefore)
                        .orElse(after),
                beforeInsert(rowId, place.at(), ">", "").filter(until::isAfter).orElse(until));
    }

    /** The seeds, and of other keys only the time when these rows had them, since others may have had them too. */
    public List<Stretch> from(List<Stretch> seeds, List<Doubt> doubts) throws SQLException {
        var found = new Found();
        seeds.forEach(found::add);
        for (int i = 0; i < found.stretches.size(); i++) {
            var stretch = found.stretches.get(i);
            for (var other : keyChanges(stretch)) {
                found.add(lifetime(other));
            }
            if (shape.body().partitioned()) {
                neighbours(stretch).stream()
                        .filter(doubt ->
                                moves.mayLink(stretch.key(), doubt.other().key()))
                        .forEach(doubts::add);
            }
        }
        return found.stretches;
    }

    /** A key change is a delete, then an insert that names the previous key. */
    private List<KeyAt> keyChanges(Stretch stretch) throws SQLException {
        return besideEach(stretch, "op = 'D' or previous_key is not null", "", """
                select own.position, own.previous_key as key where own.op = 'I'
                union all
                (select position, key from tidemark.log
                  where own.op = 'D' and version = own.version and position > own.position
                    and previous_key = own.key and table_id = own.table_id order by position limit 1)
                union all
                (select position, key from tidemark.log
                  where own.op = 'D' and version = own.version and position < own.position
                    and previous_key = own.key and table_id = own.table_id order by position desc limit 1)""", Lineage::keyAt);
    }

    /** A move is a delete with an insert right behind it. */
    private List<Doubt> neighbours(Stretch stretch) throws SQLException {
        return besideEach(
                stretch,
                "op in ('I', 'D') and previous_key is null",
                ", own.position as own_position",
                """
                select position, key from tidemark.log
                 where version = own.version and position = own.position + case own.op when 'D' then 1 else -1 end
                   and op in ('I', 'D') and op <> own.op and table_id = own.table_id
                   and key is not null and previous_key is null""",
                row -> new Doubt(new Position(row.getLong("version"), row.getInt("own_position")), keyAt(row)));
    }

    /** For each of the stretch's entries that meets a condition, as {@code own}, the first row of a query. */
    private <T> List<T> besideEach(Stretch stretch, String condition, String more, String query, RowMapper<T> mapper)
            throws SQLException {
        return Sql.list(
                connection,
                """
                select own.version, other.*%s
                  from (select version, position, table_id, op, key, previous_key
                          from tidemark.log
                         where %s and %s and (%s)
                         order by row_id, version, position) own,
                       lateral (%s limit 1) other""".formatted(more, OF_ROW, LogSql.between(stretch.after(), stretch.until()), condition, query),
                mapper,
                stretch.rowId());
    }

    private Optional<Position> beforeInsert(UUID rowId, Position place, String side, String direction)
            throws SQLException {
        return Sql.first(
                connection, """
                select version, position - 1 as position from tidemark.log
                 where %1$s and op = 'I' and (version, position) %2$s (?, ?)
                 order by row_id%3$s, version%3$s, log.position%3$s limit 1""".formatted(OF_ROW, side, direction), LogSql::position, LogSql.params(rowId, place));
    }

    private static KeyAt keyAt(ResultSet row) throws SQLException {
        return new KeyAt(row.getBytes("key"), LogSql.position(row));
    }

    /** Stretches in the order found, each once. */
    private static final class Found {
        final List<Stretch> stretches = new ArrayList<>();
        private final Map<UUID, List<Stretch>> byKey = new HashMap<>();

        void add(Stretch stretch) {
            var ofKey = byKey.computeIfAbsent(stretch.rowId(), unused -> new ArrayList<>());
            if (ofKey.stream().noneMatch(known -> known.covers(stretch))) {
                ofKey.add(stretch);
                stretches.add(stretch);
            }
        }
    }
}
