package dev.tidemark.rows.related;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Position;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.KeyEra;
import dev.tidemark.log.lineage.RowTrace;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.TypedKeys;
import dev.tidemark.value.json.JsonRow;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the entries of the rows that a caller names by their keys. Every method blocks. */
@Singleton
public class NamedRows {
    /** The rows in the named table, then in each of its namesakes, and the keys under which none has an entry. */
    public record Found(List<FoundRows> byTable, List<byte[]> withoutHistory) {}

    private final Sealer sealer;
    private final LogStore log;
    private final Shapes shapes;
    private final LiveRows liveRows;

    NamedRows(Sealer sealer, LogStore log, Shapes shapes, LiveRows liveRows) {
        this.sealer = sealer;
        this.log = log;
        this.shapes = shapes;
        this.liveRows = liveRows;
    }

    /** The table, then those that lost their name to it, as in a migration that swaps in a copy. */
    public static List<Table> withNamesakes(Catalog catalog, Table table) {
        var predecessors =
                catalog.predecessorsOf(table).stream().flatMap(earlier -> catalog.byId(earlier.tableId()).stream());
        var sameName = catalog.tables().stream().filter(other -> other.name().equals(table.name()));
        var byId = new LinkedHashMap<>(Map.of(table.id(), table));
        Stream.concat(predecessors, sameName).forEach(other -> byId.putIfAbsent(other.id(), other));
        return List.copyOf(byId.values());
    }

    /** The keys are those that the rows had before the version {@code keyBefore}. {@link Long#MAX_VALUE} is any time. */
    public Found find(Table table, List<byte[]> keys, long keyBefore) {
        var live = keyBefore == Long.MAX_VALUE
                ? liveRowsForEarlierKeys(table, keys)
                : new IdentityHashMap<byte[], byte[]>();
        // Sealing empties the intake of everything that has committed.
        var head = sealer.awaitFresh();
        var end = Position.endOf(head.version());
        return log.snapshot(connection -> {
            var found = new Found(new ArrayList<>(), new ArrayList<>(keys));
            for (var each : withNamesakes(head.catalog(), table)) {
                var rows = new FoundRows(each, end);
                var eras = KeyEra.of(connection, log, each, shapes.history(connection, each.id()), end);
                for (byte[] key : keys) {
                    byte[] row = each.id() == table.id() ? live.get(key) : null;
                    if (new RowTrace(connection, log, rows, eras, key, keyBefore, row).hasEntries()) {
                        found.withoutHistory().remove(key);
                    }
                }
                found.byTable().add(rows);
            }
            return found;
        });
    }

    /** Only the table knows the earlier key of a row that has not changed since the key was replaced. */
    private IdentityHashMap<byte[], byte[]> liveRowsForEarlierKeys(Table table, List<byte[]> keys) {
        var rows = new IdentityHashMap<byte[], byte[]>();
        var history = log.snapshot(connection -> shapes.history(connection, table.id()));
        if (table.isLive() && !history.stream().allMatch(since -> KeyEra.haveOneKey(since.shape(), table.shape()))) {
            for (byte[] key : keys) {
                if (KeyEra.isKeyedBy(table.shape(), JsonRow.of(key).names())) {
                    TypedKeys.findAny(liveRows, RowQuery.whole(table.shape()), List.of(key))
                            .ifPresent(row -> rows.put(key, row.row()));
                }
            }
        }
        return rows;
    }
}
