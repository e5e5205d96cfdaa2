package dev.tidemark.rows.related;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.Identifier;
import dev.tidemark.log.Position;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.Lineage.Stretch;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Finds the rows that refer to others by foreign keys, or once did, deleted ones too. Every method blocks. */
@Singleton
public class RelatedRows {
    private static final int MAX_ROWS_OF_A_TABLE = 100_000;
    private static final int VALUES_PER_STATEMENT = 500;

    private final Database database;
    private final Sealer sealer;
    private final LogStore log;
    private final Shapes shapes;
    private final LiveRows liveRows;

    RelatedRows(Database database, Sealer sealer, LogStore log, Shapes shapes, LiveRows liveRows) {
        this.database = database;
        this.sealer = sealer;
        this.log = log;
        this.shapes = shapes;
        this.liveRows = liveRows;
    }

    public List<ForeignKey> foreignKeys(Catalog catalog) {
        return database.autoCommit(connection -> ForeignKey.all(connection, catalog));
    }

    /**
     * What these foreign keys lead to from the given rows, at any depth. Each row is found once, and none of the given.
     *
     * @param start rows of one table, then of its namesakes
     */
    public List<FoundRows> from(List<FoundRows> start, List<ForeignKey> keys) {
        var seen = new HashSet<Object>();
        start.forEach(rows -> rows.stretches().forEach(stretch -> seen.add(identity(stretch))));
        var found = new ArrayList<FoundRows>();
        var steps = new ArrayDeque<>(List.of(start));
        for (var parents = steps.poll(); parents != null; parents = steps.poll()) {
            for (var key : keys) {
                if (key.parent().id() == parents.get(0).table().id()) {
                    var children = referringTo(parents, key);
                    for (var rows : children) {
                        rows.stretches().removeIf(stretch -> !seen.add(identity(stretch)));
                        rows.keyless().removeIf(entry -> !seen.add(entry));
                    }
                    found.addAll(children);
                    if (!children.stream().allMatch(FoundRows::isEmpty)) {
                        steps.add(children);
                    }
                }
            }
        }
        return found;
    }

    /** One step: the rows in the key's table, then in each of its namesakes. */
    public List<FoundRows> referringTo(List<FoundRows> parents, ForeignKey key) {
        var values = new ReferredValues(log, liveRows, key, parents);
        if (values.isEmpty()) {
            return List.of();
        }
        // The table first and the log afterwards, so that a row that is deleted meanwhile is in one of them.
        var liveKeys = liveKeys(key, values.present());
        var head = sealer.awaitFresh();
        return log.snapshot(connection -> {
            var found = new ArrayList<FoundRows>();
            for (var table : NamedRows.withNamesakes(head.catalog(), key.child())) {
                var rows = new FoundRows(table, Position.endOf(head.version()));
                var ids = ForeignKey.columnIds(table.shape(), key.columns());
                if (ids.isPresent()) {
                    new ReferrerScan(connection, log, shapes.history(connection, table.id()), rows, ids.get(), values)
                            .run(table.id() == key.child().id() ? liveKeys : List.of());
                }
                found.add(rows);
            }
            return found;
        });
    }

    static void requireFew(int rows, Table table) {
        if (rows > MAX_ROWS_OF_A_TABLE) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "More than " + MAX_ROWS_OF_A_TABLE + " rows of " + table.name() + " are related.",
                    "Start from fewer rows, or from those of that table.");
        }
    }

    private List<byte[]> liveKeys(ForeignKey key, List<List<String>> values) {
        var keys = new ArrayList<byte[]>();
        var shape = key.child().shape();
        if (!key.child().isLive() || shape.keyColumns().isEmpty()) {
            return keys;
        }
        for (int from = 0; from < values.size(); from += VALUES_PER_STATEMENT) {
            var some = values.subList(from, Math.min(values.size(), from + VALUES_PER_STATEMENT));
            var query = new RowQuery(shape, List.of(), refersToAny(key, some));
            liveRows.after(query, null, MAX_ROWS_OF_A_TABLE + 1, Long.MAX_VALUE)
                    .rows()
                    .forEach(row -> keys.add(row.key()));
            requireFew(keys.size(), key.child());
        }
        return keys;
    }

    private static RowFilter refersToAny(ForeignKey key, List<List<String>> values) {
        var parent = key.parent().shape();
        var columns = key.parentColumns().stream()
                .map(name -> parent.column(name).orElseThrow())
                .toList();
        var params = new ArrayList<Object>();
        for (var value : values) {
            for (int i = 0; i < columns.size(); i++) {
                params.add(Objects.requireNonNull(parent.typeOf(columns.get(i)).toSqlText(value.get(i))));
            }
        }
        String one = columns.stream()
                .map(column -> "cast(cast(? as text) as " + column.type() + ")")
                .collect(Collectors.joining(", ", "(", ")"));
        String referring = key.columns().stream()
                .map(name -> RowFilter.ALIAS + "." + Identifier.quote(name))
                .collect(Collectors.joining(", "));
        return new RowFilter(
                "(" + referring + ") in (" + String.join(", ", Collections.nCopies(values.size(), one)) + ")", params);
    }

    /** Not the stretch itself: its end moves with the head, so a cycle of foreign keys would never end in a busy database. */
    private static Object identity(Stretch stretch) {
        return List.of(stretch.rowId(), stretch.after());
    }
}
