package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Sql;
import dev.tidemark.log.LogQuery;
import dev.tidemark.log.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A part of a table's log with one key, or with none. Equal row ids mean the same row only within one.
 *
 * @param shape its last
 */
record KeyEra(Shape shape, Position after, Position until) {

    /** Oldest first. An earlier key under which no row's entry is left does not count. */
    static List<KeyEra> of(Connection connection, Table table, List<Shapes.Since> history, Position end)
            throws SQLException {
        var eras = new ArrayList<KeyEra>();
        var after = Position.ORIGIN;
        var known = history.stream()
                .filter(since -> since.version() <= end.version())
                .toList();
        for (int i = 0; i < known.size(); i++) {
            var shape = known.get(i).shape();
            var next = i + 1 < known.size() ? known.get(i + 1) : null;
            if (next != null && haveOneKey(shape, next.shape())) {
                continue;
            }
            var era = new KeyEra(shape, after, next == null ? end : new Position(next.version(), next.position() - 1));
            after = era.until;
            if (next == null || era.hasRows(connection, table)) {
                boolean goesOn = !eras.isEmpty() && haveOneKey(eras.get(eras.size() - 1).shape, shape);
                eras.add(goesOn ? new KeyEra(shape, eras.remove(eras.size() - 1).after, era.until) : era);
            }
        }
        return eras;
    }

    static boolean haveOneKey(Shape one, Shape other) {
        return one.body().key().equals(other.body().key())
                && IntStream.range(0, one.keyColumns().size())
                        .allMatch(i -> spellAlike(
                                one.keyColumns().get(i), other.keyColumns().get(i)));
    }

    /** Whether a value that went from the one type to the other is still spelled the same, quotes aside. */
    static boolean spellAlike(Column one, Column other) {
        return one.form().equals(other.form()) || (isInteger(one) && isInteger(other));
    }

    static boolean isKeyedBy(Shape shape, Collection<String> names) {
        return !names.isEmpty()
                && shape.keyColumns().stream()
                        .map(Column::name)
                        .collect(Collectors.toSet())
                        .equals(Set.copyOf(names));
    }

    /** Its entries that have not been purged. */
    LogQuery entries(Table table) {
        return LogQuery.of(
                List.of(table.id()), after.max(Position.endOf(table.horizon().version())), until);
    }

    boolean hasRows(Connection connection, Table table) throws SQLException {
        var from = entries(table).after();
        return Sql.first(
                        connection,
                        """
                        select true from tidemark.log
                         where table_id = any (array[?]) and (version, position) > (?, ?) and (version, position) <= (?, ?)
                           and op in ('I', 'U', 'D')
                         order by table_id, version, position limit 1""",
                        row -> true,
                        table.id(),
                        from.version(),
                        from.position(),
                        until.version(),
                        until.position())
                .isPresent();
    }

    private static boolean isInteger(Column column) {
        return Set.of("int4", "int8").contains(column.form().path("kind").asText());
    }
}
