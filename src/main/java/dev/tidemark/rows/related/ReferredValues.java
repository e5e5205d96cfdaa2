package dev.tidemark.rows.related;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Position;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.KnownRow;
import dev.tidemark.log.lineage.Lineage.Stretch;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.TypedKeys;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The values by which a foreign key refers to some rows, each with the time in which it was theirs. The values alone
 * would not do: a key or an e-mail address that one person gave up may be another's later.
 */
final class ReferredValues {
    private record Tenure(Position after, Position until) {}

    private static final Position STILL = Position.endOf(Long.MAX_VALUE);

    private final Map<List<String>, List<Tenure>> tenures = new HashMap<>();
    private final Set<List<String>> present = new LinkedHashSet<>();

    /** Takes rows of the key's parent table and of its namesakes. Blocks. */
    ReferredValues(LogStore log, LiveRows liveRows, ForeignKey key, List<FoundRows> parents) {
        for (var rows : parents) {
            var ids = ForeignKey.columnIds(rows.table().shape(), key.parentColumns());
            for (var stretch : ids.isEmpty() ? List.<Stretch>of() : rows.stretches()) {
                var until = rows.isOpen(stretch) ? STILL : stretch.until();
                var inKey = KnownRow.of(stretch.shape(), stretch.key()).valuesOf(ids.get());
                if (inKey.isPresent()) {
                    add(inKey, stretch.after(), until);
                } else {
                    var from = log.snapshot(connection -> addLogged(connection, log, stretch, ids.get(), until));
                    if (rows.isOpen(stretch)) {
                        add(liveValue(liveRows, rows.table().shape(), stretch, ids.get()), from, until);
                    }
                }
            }
        }
    }

    boolean isEmpty() {
        return tenures.isEmpty();
    }

    /** Those that the rows may have now, as JSON. */
    List<List<String>> present() {
        return List.copyOf(present);
    }

    boolean wasTheirs(List<String> value, Position at) {
        return tenures.getOrDefault(comparable(value), List.of()).stream()
                .anyMatch(tenure -> at.isAfter(tenure.after()) && !at.isAfter(tenure.until()));
    }

    /** Adds the values in a row's entries, and returns from where on it has had the last. */
    private Position addLogged(Connection connection, LogStore log, Stretch stretch, List<Integer> ids, Position until)
            throws SQLException {
        var from = stretch.after();
        Optional<List<String>> value = Optional.empty();
        var query = LogQuery.of(null, stretch.after(), stretch.until()).ofRows(List.of(stretch.rowId()));
        try (var entries = log.open(connection, query)) {
            for (var entry = entries.next(); entry != null; entry = entries.next()) {
                var before = KnownRow.in(entry, entry.before()).valuesOf(ids);
                value = KnownRow.in(entry, entry.after()).valuesOf(ids);
                if (!before.equals(value)) {
                    // Whole transactions, since a cascade is logged after its cause.
                    add(before, from, Position.endOf(entry.version()));
                    from = Position.endOf(entry.version() - 1);
                }
            }
        }
        add(value, from, until);
        return from;
    }

    private static Optional<List<String>> liveValue(
            LiveRows liveRows, Shape shape, Stretch stretch, List<Integer> ids) {
        var columns = shape.capturedColumns().stream()
                .filter(column -> ids.contains(column.id()))
                .toList();
        return TypedKeys.findAny(liveRows, new RowQuery(shape, columns, RowFilter.ALL), List.of(stretch.key()))
                .flatMap(row -> KnownRow.of(shape, row.row()).valuesOf(ids));
    }

    /** A value with a null in it refers to nothing. */
    private void add(Optional<List<String>> known, Position after, Position until) {
        known.filter(value -> !value.contains("null")).ifPresent(value -> {
            tenures.computeIfAbsent(comparable(value), unused -> new ArrayList<>())
                    .add(new Tenure(after, until));
            if (until.equals(STILL)) {
                present.add(value);
            }
        });
    }

    private static List<String> comparable(List<String> value) {
        return value.stream().map(KnownRow::unquoted).toList();
    }
}
