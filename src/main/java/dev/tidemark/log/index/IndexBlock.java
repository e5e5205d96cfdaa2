package dev.tidemark.log.index;

import dev.tidemark.log.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Collects where one column has each value, over a stretch of its table's entries that is read newest first. */
public final class IndexBlock {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final Map<Long, List<Position>> placesByHash = new HashMap<>();

    /** Never 0, which marks a block's own row. A collision only makes a reader look at an entry in vain. */
    static long hash(String value) {
        long hash = FNV_OFFSET;
        for (int i = 0; i < value.length(); i++) {
            hash = (hash ^ value.charAt(i)) * FNV_PRIME;
        }
        return hash | Long.MIN_VALUE;
    }

    public void add(String value, Position place) {
        placesByHash.computeIfAbsent(hash(value), absent -> new ArrayList<>(2)).add(place);
    }

    /** In the order of the index, so that neighbouring rows are inserted together. */
    SortedMap<Long, byte[]> encode() {
        var encoded = new TreeMap<Long, byte[]>();
        placesByHash.forEach((hash, places) -> encoded.put(hash, PackedPlaces.pack(places)));
        return encoded;
    }
}
