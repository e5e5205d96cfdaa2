package dev.tidemark.sync.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that never loses a key, so that whoever follows it can ask for only the keys that are new. Safe to share. */
public final class GrowingMap<V> {
    private final Map<String, V> map = new HashMap<>(2);
    private final List<String> keys = new ArrayList<>(1);

    public static GrowingMap<Boolean> ofKeys(Collection<String> keys) {
        var all = new GrowingMap<Boolean>();
        keys.forEach(key -> all.put(key, true));
        return all;
    }

    public synchronized @Nullable V get(String key) {
        return map.get(key);
    }

    public synchronized void put(String key, V value) {
        if (map.put(key, value) == null) {
            keys.add(key);
        }
    }

    public synchronized int size() {
        return keys.size();
    }

    public List<String> keys() {
        return keys(0, size());
    }

    /** By the order in which they came, from the first number up to but not including the second. */
    public synchronized List<String> keys(int from, int to) {
        return List.copyOf(keys.subList(from, to));
    }
}
