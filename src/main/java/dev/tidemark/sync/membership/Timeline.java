package dev.tidemark.sync.membership;

import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.GrowingMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which values a membership, such as one user's projects, has held at which versions. It grows with the log, at the cost
 * of what changed. Safe to share: what it says of the versions that it has reached stays as it is.
 */
public final class Timeline {
    /**
     * What some versions did to a membership.
     *
     * @param rowsGained by version and value, how many more rows grant it. Those held from the start are at version 0.
     * @param lastTouched the newest of the versions that wrote one of its rows, even to no effect; otherwise 0
     */
    record Changes(NavigableMap<Long, Map<String, Integer>> rowsGained, long lastTouched, long through) {}

    /** @param rows how many grant the value at the newest version */
    private record Held(NumberSet versions, int rows) {}

    private static final Held NEVER = new Held(NumberSet.NONE, 0);
    private static final Held BY_ONE_LASTING_ROW = new Held(NumberSet.ALL, 1);

    /** Held while the next changes are read and applied, so that none counts twice. */
    final Object growing = new Object();

    private final Membership membership;
    private final Visibility members;
    private final long from;
    private final GrowingMap<Held> byValue = new GrowingMap<>();
    private final NavigableMap<Long, List<String>> gainedOrLost = new TreeMap<>();
    private long through;
    private long lastTouched;
    private int size;

    /** @param members which rows of the membership table count */
    Timeline(Membership membership, Visibility members, long from, Changes changes) {
        this.membership = membership;
        this.members = members;
        this.from = from;
        apply(changes);
    }

    /** Whether the membership depends on this column of its table. */
    public static boolean reads(Membership membership, int columnId) {
        return membership.column().id() == columnId
                || membership.where().columnIds().anyMatch(id -> id == columnId);
    }

    public int tableId() {
        return membership.tableId();
    }

    public Visibility members() {
        return members;
    }

    /** For a caller that has seen every entry up to the version, and none of interest to this or to its members. */
    public synchronized void extendThrough(long version) {
        through = Math.max(through, version);
    }

    Membership membership() {
        return membership;
    }

    long from() {
        return from;
    }

    /** The newest version for which this is known to be right. */
    synchronized long through() {
        return through;
    }

    /** How many values and changes it holds. */
    synchronized int size() {
        return size;
    }

    synchronized void apply(Changes changes) {
        changes.rowsGained()
                .forEach((version, gains) -> gains.forEach((value, rows) -> {
                    if (rows != 0) {
                        count(value, rows, version);
                    }
                }));
        lastTouched = Math.max(lastTouched, changes.lastTouched());
        extendThrough(changes.through());
    }

    synchronized boolean isTouchedAfter(long version) {
        return lastTouched > version;
    }

    /** Every value that it has held. */
    GrowingMap<?> values() {
        return byValue;
    }

    NumberSet versionsOf(@Nullable String value) {
        return value == null ? NumberSet.NONE : held(value).versions();
    }

    /** The values that it has held at every known version. */
    Set<String> lastingValues() {
        return valuesWhose(NumberSet.ALL::equals);
    }

    synchronized boolean variesWithin(long first, long last) {
        Long next = gainedOrLost.higherKey(first);
        return next != null && next <= last;
    }

    synchronized Set<String> changedWithin(long first, long last) {
        return gainedOrLost.subMap(first, false, Math.max(first, last), true).values().stream()
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    Set<String> valuesAt(long version) {
        return valuesWhose(versions -> versions.contains(version));
    }

    private void count(String value, int gained, long version) {
        var held = held(value);
        int rows = held.rows() + gained;
        var versions = held.versions();
        if ((rows > 0) != (held.rows() > 0)) {
            versions = rows > 0 ? versions.or(NumberSet.from(version)) : versions.without(NumberSet.from(version));
            size++;
            if (version > 0) {
                gainedOrLost
                        .computeIfAbsent(version, absent -> new ArrayList<>(1))
                        .add(value);
            }
        }
        byValue.put(value, version == 0 && rows == 1 ? BY_ONE_LASTING_ROW : new Held(versions, rows));
    }

    private Held held(String value) {
        var held = byValue.get(value);
        return held == null ? NEVER : held;
    }

    private Set<String> valuesWhose(Predicate<NumberSet> versions) {
        return byValue.keys().stream()
                .filter(value -> versions.test(versionsOf(value)))
                .collect(Collectors.toSet());
    }
}
