package dev.tidemark.sync.live;

import dev.tidemark.capture.seal.LargeRound;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.sync.source.EntryValues;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notes the values that a large round writes, while it is sealed. Reading its entries afterwards would hold up every
 * later commit for all waiting clients, whether or not it concerns them.
 */
final class BulkValues implements LargeRound.Listener {
    /**
     * What the commits after a version and up to a head wrote.
     *
     * @param wholeTableIds those of the tables that had an entry which concerns all their waiters
     * @param values without the columns that had too many
     */
    record Sealed(
            long afterVersion,
            Head head,
            Set<Integer> tableIds,
            Set<Integer> wholeTableIds,
            Map<TopicColumn, Set<String>> values) {}

    private static final int MOST_BYTES = 16 << 20;
    private static final int BYTES_PER_VALUE = 100;

    private final Set<Integer> tableIds = new HashSet<>();
    private final Set<Integer> wholeTableIds = new HashSet<>();
    private final Map<Integer, Map<TopicColumn, Set<String>>> byTable = new HashMap<>();
    private final Consumer<Sealed> whenSealed;
    private long bytes;

    BulkValues(Collection<TopicColumn> columns, Consumer<Sealed> whenSealed) {
        this.whenSealed = whenSealed;
        columns.forEach(column -> byTable.computeIfAbsent(column.tableId(), absent -> new HashMap<>())
                .put(column, new HashSet<>()));
    }

    @Override
    public void added(Entry entry) {
        tableIds.add(entry.tableId());
        if (WaiterIndex.concernsWholeTable(entry)) {
            wholeTableIds.add(entry.tableId());
        } else if (!note(entry, byTable.get(entry.tableId()))) {
            byTable.remove(entry.tableId());
        }
    }

    @Override
    public void sealed(long afterVersion, Head head) {
        var values = new HashMap<TopicColumn, Set<String>>();
        byTable.values().forEach(values::putAll);
        whenSealed.accept(new Sealed(afterVersion, head, tableIds, wholeTableIds, values));
    }

    /** Returns false if the table's values can no longer all be told. */
    private boolean note(Entry entry, @Nullable Map<TopicColumn, Set<String>> columns) {
        if (columns == null) {
            return true;
        }
        try {
            var values = EntryValues.of(entry);
            columns.forEach((column, seen) -> {
                for (String value : values.in(column)) {
                    bytes += seen.add(value) ? BYTES_PER_VALUE + value.length() : 0;
                }
            });
            return bytes <= MOST_BYTES;
        } catch (RuntimeException unreadable) {
            // Sealing must go on. The entries are then read from the log, where the failure shows.
            return false;
        }
    }
}
