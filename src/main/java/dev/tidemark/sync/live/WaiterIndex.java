package dev.tidemark.sync.live;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.sync.source.EntryValues;
import dev.tidemark.sync.source.Interest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the waiters that an entry may concern, by its table and the values that rules test. Not thread-safe. */
final class WaiterIndex {
    /** The waiters for one topic, and how many of its values are in the index. */
    private static final class Audience {
        final Interest.Topic topic;
        final Set<Waiter> waiters = new HashSet<>(2);
        int filed;
        int idleTicks;

        Audience(Interest.Topic topic) {
            this.topic = topic;
        }
    }

    /** A topic with more values stays filed between its user's waits, or each change would cost them all again. */
    private static final int FEW_VALUES = 16;

    private static final int MOST_IDLE_TICKS = 5;

    private final Map<Waiter, List<Audience>> all = new HashMap<>();
    private final Map<Integer, Set<Waiter>> byTable = new HashMap<>();
    private final Map<Integer, Set<Waiter>> ofEveryRow = new HashMap<>();
    private final Map<Interest.Topic, Audience> audiences = new HashMap<>();
    private final Set<Audience> idle = new HashSet<>();
    private final Map<Integer, Map<TopicColumn, Map<String, Set<Audience>>>> byValue = new HashMap<>();
    private final Set<TopicColumn> columns = ConcurrentHashMap.newKeySet();

    void add(Waiter waiter) {
        var joined = new ArrayList<Audience>();
        // First, so that a waiter can be removed even if the rest fails.
        all.put(waiter, joined);
        waiter.interests.forEach((tableId, interest) -> {
            join(byTable, tableId, waiter);
            interest.cover(this::crowding)
                    .ifPresentOrElse(
                            topics -> topics.forEach(topic -> joined.add(listen(waiter, topic))),
                            () -> join(ofEveryRow, tableId, waiter));
        });
    }

    void remove(Waiter waiter) {
        var joined = all.remove(waiter);
        if (joined == null) {
            return;
        }
        for (int tableId : waiter.interests.keySet()) {
            leave(byTable, tableId, waiter);
            leave(ofEveryRow, tableId, waiter);
        }
        for (var audience : joined) {
            if (audience.waiters.remove(waiter) && audience.waiters.isEmpty()) {
                if (audience.filed > FEW_VALUES) {
                    idle.add(audience);
                } else {
                    drop(audience);
                }
            }
        }
    }

    /** Call it every second. It drops the topics whose users have not come back. */
    void tick() {
        for (var audience : List.copyOf(idle)) {
            if (++audience.idleTicks > MOST_IDLE_TICKS) {
                idle.remove(audience);
                drop(audience);
            }
        }
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    List<Waiter> all() {
        return List.copyOf(all.keySet());
    }

    List<Integer> tableIds() {
        return List.copyOf(byTable.keySet());
    }

    /** May list a waiter twice. */
    List<Waiter> concernedBy(Entry entry) {
        int tableId = entry.tableId();
        if (concernsWholeTable(entry)) {
            return List.copyOf(byTable.getOrDefault(tableId, Set.of()));
        }
        var concerned = new ArrayList<>(ofEveryRow.getOrDefault(tableId, Set.of()));
        var ofTable = byValue.get(tableId);
        if (ofTable != null) {
            var values = EntryValues.of(entry);
            ofTable.forEach((column, filed) -> addAudiences(filed, values.in(column), concerned));
        }
        return concerned;
    }

    /** Whether the values tell whom the round concerns. They do not if a waiter has since come with another column. */
    boolean canJudge(BulkValues.Sealed bulk) {
        return columns.stream()
                .allMatch(column -> !bulk.tableIds().contains(column.tableId())
                        || bulk.values().containsKey(column));
    }

    Set<Waiter> concernedBy(BulkValues.Sealed bulk) {
        var concerned = new HashSet<Waiter>();
        for (int tableId : bulk.tableIds()) {
            concerned.addAll(
                    (bulk.wholeTableIds().contains(tableId) ? byTable : ofEveryRow).getOrDefault(tableId, Set.of()));
            byValue.getOrDefault(tableId, Map.of())
                    .forEach((column, filed) ->
                            addAudiences(filed, bulk.values().getOrDefault(column, Set.of()), concerned));
        }
        return concerned;
    }

    /** The columns that waiters are filed by. Any thread may ask. */
    List<TopicColumn> columns() {
        return List.copyOf(columns);
    }

    /** Whether its values cannot tell whom the entry concerns. */
    static boolean concernsWholeTable(Entry entry) {
        return !entry.op().changesOneRow() || entry.key() == null || entry.erased() != null;
    }

    private static void addAudiences(
            Map<String, Set<Audience>> filed, Collection<String> values, Collection<Waiter> found) {
        for (String value : values) {
            filed.getOrDefault(value, Set.of()).forEach(audience -> found.addAll(audience.waiters));
        }
    }

    private Audience listen(Waiter waiter, Interest.Topic topic) {
        var audience = audiences.computeIfAbsent(topic, Audience::new);
        audience.waiters.add(waiter);
        audience.idleTicks = 0;
        idle.remove(audience);
        for (String value : topic.values().keys(audience.filed, topic.values().size())) {
            var filed = byValue.computeIfAbsent(topic.column().tableId(), absent -> new HashMap<>())
                    .computeIfAbsent(topic.column(), absent -> new HashMap<>());
            columns.add(topic.column());
            join(filed, value, audience);
            audience.filed++;
        }
        return audience;
    }

    private void drop(Audience audience) {
        audiences.remove(audience.topic);
        var column = audience.topic.column();
        var ofTable = byValue.get(column.tableId());
        var filed = ofTable == null ? null : ofTable.get(column);
        if (ofTable != null && filed != null) {
            audience.topic.values().keys(0, audience.filed).forEach(value -> leave(filed, value, audience));
            if (filed.isEmpty()) {
                ofTable.remove(column);
                columns.remove(column);
                byValue.remove(column.tableId(), Map.of());
            }
        }
    }

    /** Of tests that must all hold, any one will do. The least crowded tells users apart, as an owner does. */
    private double crowding(Interest.Topic topic) {
        var filed = byValue.getOrDefault(topic.column().tableId(), Map.of()).getOrDefault(topic.column(), Map.of());
        return topic.values().keys(0, Math.min(topic.values().size(), FEW_VALUES)).stream()
                .mapToInt(value -> filed.getOrDefault(value, Set.of()).size())
                .average()
                .orElse(0);
    }

    private static <K, V> void join(Map<K, Set<V>> groups, K key, V member) {
        groups.computeIfAbsent(key, absent -> new HashSet<>(2)).add(member);
    }

    private static <K, V> void leave(Map<K, Set<V>> groups, K key, V member) {
        groups.computeIfPresent(key, (present, others) -> others.remove(member) && others.isEmpty() ? null : others);
    }
}
