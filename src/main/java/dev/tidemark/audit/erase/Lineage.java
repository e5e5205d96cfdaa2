package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Table;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.RowId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Follows a row through its key changes, both ways. */
final class Lineage {
    /** One key's entries after one place and up to another. */
    @SuppressWarnings("ArrayRecordComponent")
    record Stretch(UUID rowId, byte[] key, Position after, Position until) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record KeyAt(byte[] key, Position at) {}

    private static final String OF_ROW = "row_id = any (array[?]) and row_id is not null";

    private final Connection connection;
    private final int tableId;
    private final Position head;
    private final PartitionMoves moves;

    Lineage(Connection connection, Table table, Position head) throws SQLException {
        this.connection = connection;
        tableId = table.id();
        moves = PartitionMoves.of(connection, table.shape());
        this.head = head;
    }

    /** All entries of the key. Of other keys only the time when this row had them, since others may have had them too. */
    List<Stretch> of(byte[] key) throws SQLException {
        var named = RowId.of(tableId, key);
        var stretches = new ArrayList<>(List.of(new Stretch(named, key, Position.ORIGIN, head)));
        var seen = new HashSet<Map.Entry<UUID, Position>>();
        for (int i = 0; i < stretches.size(); i++) {
            var neighbours = new ArrayList<>(keyChanges(stretches.get(i)));
            neighbours.addAll(partitionMoves(stretches.get(i)));
            for (var neighbour : neighbours) {
                var stretch = lifetime(neighbour);
                if (!stretch.rowId().equals(named) && seen.add(Map.entry(stretch.rowId(), stretch.after()))) {
                    stretches.add(stretch);
                }
            }
        }
        return stretches;
    }

    /** A key change is a delete, then an insert that names the previous key. */
    private List<KeyAt> keyChanges(Stretch stretch) throws SQLException {
        return Sql.list(
                connection,
                """
                select own.version, other.position, other.key
                  from (select version, position, op, key, previous_key from tidemark.log
                         where %s and (version, position) > (?, ?) and (version, position) <= (?, ?)
                           and (op = 'D' or previous_key is not null)
                         order by row_id, version, position) own,
                       lateral (select own.position, own.previous_key where own.op = 'I'
                                union all
                                (select position, key from tidemark.log
                                  where own.op = 'D' and version = own.version and position > own.position
                                    and previous_key = own.key and table_id = ? order by position limit 1)
                                union all
                                (select position, key from tidemark.log
                                  where own.op = 'D' and version = own.version and position < own.position
                                    and previous_key = own.key and table_id = ? order by position desc limit 1)
                                limit 1) other (position, key)""".formatted(OF_ROW),
                row -> new KeyAt(row.getBytes("key"), position(row)),
                stretch.rowId(),
                stretch.after().version(),
                stretch.after().position(),
                stretch.until().version(),
                stretch.until().position(),
                tableId,
                tableId);
    }

    /** A move is a delete with an insert right behind it. */
    private List<KeyAt> partitionMoves(Stretch stretch) throws SQLException {
        if (!moves.possible()) {
            return List.of();
        }
        var adjacent = Sql.list(
                connection,
                """
                select own.version, other.position, other.key
                  from (select version, position, op from tidemark.log
                         where %s and (version, position) > (?, ?) and (version, position) <= (?, ?)
                           and op in ('I', 'D')
                         order by row_id, version, position) own,
                       lateral (select position, key from tidemark.log
                                 where version = own.version
                                   and position = own.position + case own.op when 'D' then 1 else -1 end
                                   and op in ('I', 'D') and op <> own.op and table_id = ? and key is not null
                                 limit 1) other""".formatted(OF_ROW),
                row -> new KeyAt(row.getBytes("key"), position(row)),
                stretch.rowId(),
                stretch.after().version(),
                stretch.after().position(),
                stretch.until().version(),
                stretch.until().position(),
                tableId);
        return adjacent.stream()
                .filter(other -> moves.isSameRow(stretch.key(), other.key()))
                .toList();
    }

    /** Whether the log has any entry of the key. */
    static boolean isLogged(Connection connection, int tableId, byte[] key) throws SQLException {
        return Sql.first(
                        connection,
                        "select true from tidemark.log where " + OF_ROW + " order by row_id limit 1",
                        row -> true,
                        RowId.of(tableId, key))
                .isPresent();
    }

    /** From the key's last insert at or before the place, up to its next one. */
    private Stretch lifetime(KeyAt place) throws SQLException {
        var rowId = RowId.of(tableId, place.key());
        return new Stretch(
                rowId,
                place.key(),
                beforeInsert(rowId, place.at(), "<=", " desc").orElse(Position.ORIGIN),
                beforeInsert(rowId, place.at(), ">", "").filter(head::isAfter).orElse(head));
    }

    private Optional<Position> beforeInsert(UUID rowId, Position place, String side, String direction)
            throws SQLException {
        return Sql.first(
                connection,
                """
                select version, position - 1 as position from tidemark.log
                 where %1$s and op = 'I' and (version, position) %2$s (?, ?)
                 order by row_id%3$s, version%3$s, log.position%3$s limit 1""".formatted(OF_ROW, side, direction),
                Lineage::position,
                rowId,
                place.version(),
                place.position());
    }

    private static Position position(ResultSet row) throws SQLException {
        return new Position(row.getLong("version"), row.getInt("position"));
    }
}
