package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A part of a table's log with one key, or with none. Equal row ids mean the same row only within one.
 *
 * @param shape its last
 * @param endsInRewrite whether rows may then have got other key values, so that nothing links them to later entries
 */
public record KeyEra(Shape shape, Position after, Position until, boolean endsInRewrite) {

    /** Oldest first. An earlier key under which no row's entry is left does not count. */
    public static List<KeyEra> of(
            Connection connection, LogStore log, Table table, List<Shapes.Since> history, Position end)
            throws SQLException {
        var rewrites = KeyRewrites.of(connection, log, table, history, end);
        var starts = new TreeMap<>(rewrites);
        history.stream()
                .filter(since -> since.version() <= end.version())
                .forEach(since -> starts.put(new Position(since.version(), since.position()), since.shape()));
        var eras = new ArrayList<KeyEra>();
        var after = Position.ORIGIN;
        for (var start : starts.entrySet()) {
            var shape = start.getValue();
            var next = starts.higherKey(start.getKey());
            boolean rewritten = next != null && rewrites.containsKey(next);
            if (next != null && !rewritten && haveOneKey(shape, Objects.requireNonNull(starts.get(next)))) {
                continue;
            }
            var until = next == null ? end : new Position(next.version(), next.position() - 1);
            var era = new KeyEra(shape, after, until, rewritten);
            after = until;
            int last = eras.size() - 1;
            var previous = last < 0 ? null : eras.get(last);
            if (next != null && !era.hasRows(connection, log, table)) {
                if (previous != null && rewritten && !previous.endsInRewrite) {
                    eras.set(last, new KeyEra(previous.shape, previous.after, until, true));
                }
            } else if (previous != null && !previous.endsInRewrite && haveOneKey(previous.shape, shape)) {
                eras.set(last, new KeyEra(shape, previous.after, until, rewritten));
            } else {
                eras.add(era);
            }
        }
        return eras;
    }

    public static boolean haveOneKey(Shape one, Shape other) {
        return one.body().key().equals(other.body().key())
                && IntStream.range(0, one.keyColumns().size())
                        .allMatch(i -> spellAlike(
                                one.keyColumns().get(i), other.keyColumns().get(i)));
    }

    /** Whether a value that went from the one type to the other is still spelled the same, quotes aside. */
    static boolean spellAlike(Column one, Column other) {
        return one.form().equals(other.form()) || (isInteger(one) && isInteger(other));
    }

    public static boolean isKeyedBy(Shape shape, Collection<String> names) {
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

    public boolean contains(Position place) {
        return place.isAfter(after) && !place.isAfter(until);
    }

    public Lineage lineage(Connection connection, LogStore log) throws SQLException {
        return new Lineage(connection, log, shape, after, until);
    }

    private boolean hasRows(Connection connection, LogStore log, Table table) throws SQLException {
        return !log.open(connection, entries(table).expecting(2))
                .drain(entry -> !entry.op().changesOneRow());
    }

    static boolean isInteger(Column column) {
        return Set.of("int4", "int8").contains(column.form().path("kind").asText());
    }
}
