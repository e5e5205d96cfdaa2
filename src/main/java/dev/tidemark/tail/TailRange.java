package dev.tidemark.tail;

import dev.tidemark.log.Entry;
import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Some consecutive entries of a tail, from which one reader chooses by key or by table. */
public final class TailRange {
    private final Entry[] entries;
    private final Map<TailIndex.Filing, TailIndex> indexes;
    private final int from;
    private final int to;
    private final BitSet chosen = new BitSet();

    TailRange(Entry[] entries, Map<TailIndex.Filing, TailIndex> indexes, int from, int to) {
        this.entries = entries;
        this.indexes = indexes;
        this.from = from;
        this.to = to;
    }

    public int size() {
        return to - from;
    }

    /** How many different keys the tail has. */
    public int keyCount(TailIndex.Filing filing) {
        return index(filing).keyCount();
    }

    public void choose(TailIndex.Filing filing, Collection<String> keys) {
        index(filing).mark(keys, from, to, chosen);
    }

    public void chooseTables(Set<Integer> tableIds) {
        for (int slot = from; slot < to && !tableIds.isEmpty(); slot++) {
            if (tableIds.contains(entries[slot].tableId())) {
                chosen.set(slot - from);
            }
        }
    }

    /** In log order, until the visitor returns false. Returns whether it took them all. */
    public boolean visitChosen(Predicate<Entry> visitor) {
        return chosen.stream().allMatch(offset -> visitor.test(entries[from + offset]));
    }

    private TailIndex index(TailIndex.Filing filing) {
        return indexes.computeIfAbsent(filing, TailIndex::new).extendedTo(entries, to);
    }
}
