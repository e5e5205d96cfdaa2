package dev.tidemark.sync.source;

import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.log.index.IndexBlock;
import dev.tidemark.log.index.IndexStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.rules.condition.TopicColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes one block at the end of a hole in the index. Newer entries come first, since more devices ask for them. */
final class HoleFiller {
    private record Filling(IndexStore.Extent hole, TopicColumn column, IndexBlock block) {}

    private static final int BLOCK_ENTRIES = 8192;
    private static final long BLOCK_BYTES = 32 << 20;

    private final IndexStore.Extent hole;
    private final List<Filling> fillings;
    private Position start;
    private int entries;
    private long bytes;

    /** Takes the first of the holes, and the same hole in the table's other columns. */
    HoleFiller(Map<Long, TopicColumn> columnsByKey, List<IndexStore.Extent> holes) {
        hole = holes.get(0);
        start = hole.after();
        fillings = holes.stream()
                .filter(other ->
                        other.tableId() == hole.tableId() && other.equals(other.between(hole.after(), hole.until())))
                .map(same ->
                        new Filling(same, Objects.requireNonNull(columnsByKey.get(same.columnKey())), new IndexBlock()))
                .toList();
    }

    /** Returns how many entries it read. */
    int fill(LogStore log, Connection connection, Head head) throws SQLException {
        var tableIds = List.of(hole.tableId());
        var horizon = History.of(connection, head).horizon(tableIds).position();
        var query =
                LogQuery.of(tableIds, hole.after().max(horizon), hole.until()).inDatabase();
        log.open(connection, query.newestFirst()).drain(entry -> {
            if (entries == BLOCK_ENTRIES || bytes > BLOCK_BYTES) {
                start = entry.at();
                return false;
            }
            var values = EntryValues.of(entry);
            var place = entry.at();
            for (var filling : fillings) {
                values.in(filling.column()).forEach(value -> filling.block().add(value, place));
            }
            entries++;
            bytes += entry.size();
            return true;
        });
        for (var filling : fillings) {
            IndexStore.fill(connection, filling.hole(), start, filling.block());
        }
        return entries;
    }
}
