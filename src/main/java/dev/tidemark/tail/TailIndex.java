package dev.tidemark.tail;

import dev.tidemark.log.Entry;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a tail's entries with each key lie. It is built when first asked for, and shared by all readers. */
public final class TailIndex {
    /** Says under which keys an entry is filed. Filings that are equal share an index. */
    public interface Filing {
        List<String> keysOf(Entry entry);
    }

    /** Rising places in the tail's array. */
    private static final class Slots {
        int[] slots = new int[2];
        int count;

        void add(int slot) {
            slots = count < slots.length ? slots : Arrays.copyOf(slots, 2 * count);
            slots[count++] = slot;
        }

        void mark(int from, int to, BitSet found) {
            int first = Arrays.binarySearch(slots, 0, count, from);
            for (int i = first < 0 ? -first - 1 : first; i < count && slots[i] < to; i++) {
                found.set(slots[i] - from);
            }
        }
    }

    private final Filing filing;
    private final Map<String, Slots> slotsByKey = new HashMap<>();
    private int filed;

    TailIndex(Filing filing) {
        this.filing = filing;
    }

    synchronized TailIndex extendedTo(Entry[] entries, int size) {
        for (; filed < size; filed++) {
            for (String key : filing.keysOf(entries[filed])) {
                slotsByKey.computeIfAbsent(key, absent -> new Slots()).add(filed);
            }
        }
        return this;
    }

    synchronized int keyCount() {
        return slotsByKey.size();
    }

    /** Sets a bit, counted from {@code from}, for each entry before {@code to} that has one of the keys. */
    synchronized void mark(Collection<String> keys, int from, int to, BitSet found) {
        for (String key : keys) {
            var slots = slotsByKey.get(key);
            if (slots != null) {
                slots.mark(from, to, found);
            }
        }
    }
}
