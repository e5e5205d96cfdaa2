package dev.tidemark.sync.live;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.sync.membership.Timeline;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the waiters that an entry may concern, by its table and the values that rules test. Not thread-safe. */
final class WaiterIndex {
    /** Rows of a table that have a value in a column. With no column: all its rows. */
    private record Topic(int tableId, @Nullable RuleColumn column, String value) {
        static Topic anyRow(int tableId) {
            return new Topic(tableId, null, "");
        }
    }

    private record Interests(Set<Integer> tableIds, List<Topic> topics) {}

    private final Map<Waiter, Interests> all = new HashMap<>();
    private final Map<Integer, Set<Waiter>> byTable = new HashMap<>();
    private final Map<Topic, Set<Waiter>> byTopic = new HashMap<>();
    private final Map<Integer, Set<RuleColumn>> testedColumns = new HashMap<>();

    void add(Waiter waiter) {
        var interests = new Interests(new HashSet<>(), new ArrayList<>());
        waiter.visibilityByTable.forEach(
                (tableId, visibility) -> collect(tableId, visibility.ever(), visibility.timelines(), interests));
        all.put(waiter, interests);
        interests.tableIds().forEach(tableId -> join(byTable, tableId, waiter));
        for (var topic : interests.topics()) {
            join(byTopic, topic, waiter);
            if (topic.column() != null) {
                join(testedColumns, topic.tableId(), topic.column());
            }
        }
    }

    void remove(Waiter waiter) {
        var interests = all.remove(waiter);
        if (interests != null) {
            interests.tableIds().forEach(tableId -> leave(byTable, tableId, waiter));
            interests.topics().forEach(topic -> leave(byTopic, topic, waiter));
            testedColumns.keySet().retainAll(byTable.keySet());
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

    List<Waiter> ofTable(int tableId) {
        return List.copyOf(byTable.getOrDefault(tableId, Set.of()));
    }

    /** May list a waiter twice. */
    List<Waiter> concernedBy(Entry entry) {
        int tableId = entry.tableId();
        if (!entry.op().changesOneRow() || entry.erased() != null) {
            return ofTable(tableId);
        }
        var concerned = new ArrayList<>(subscribers(Topic.anyRow(tableId)));
        if (testedColumns.containsKey(tableId)) {
            addByValue(entry, entry.before(), concerned);
            addByValue(entry, entry.after(), concerned);
        }
        return concerned;
    }

    private void addByValue(Entry entry, byte @Nullable [] image, List<Waiter> concerned) {
        if (image != null) {
            var row = JsonRow.of(image);
            for (var column : testedColumns.getOrDefault(entry.tableId(), Set.of())) {
                String value = column.valueIn(entry.shape(), row);
                if (value != null) {
                    concerned.addAll(subscribers(new Topic(entry.tableId(), column, value)));
                }
            }
        }
    }

    private void collect(int tableId, Condition ever, Collection<Timeline> timelines, Interests interests) {
        interests.tableIds().add(tableId);
        interests.topics().addAll(topics(tableId, ever));
        timelines.forEach(timeline -> collect(
                timeline.tableId(),
                timeline.members().ever(),
                timeline.members().timelines(),
                interests));
    }

    /** Every row that meets the condition has one of these topics. */
    private List<Topic> topics(int tableId, Condition condition) {
        if (condition instanceof Condition.Equals equals) {
            return equals.values().stream()
                    .map(value -> new Topic(tableId, equals.column(), value))
                    .toList();
        }
        if (condition instanceof Condition.AnyOf anyOf) {
            return anyOf.parts().stream()
                    .flatMap(part -> topics(tableId, part).stream())
                    .toList();
        }
        if (condition instanceof Condition.And and) {
            // Any one part will do. The least crowded is the one that tells users apart, such as the owner.
            return and.parts().stream()
                    .map(part -> topics(tableId, part))
                    .min(Comparator.comparingLong(this::crowding))
                    .orElse(List.of(Topic.anyRow(tableId)));
        }
        return List.of(Topic.anyRow(tableId));
    }

    private long crowding(List<Topic> topics) {
        return topics.stream()
                .mapToLong(topic -> topic.column() == null
                        ? Integer.MAX_VALUE
                        : subscribers(topic).size())
                .sum();
    }

    private Set<Waiter> subscribers(Topic topic) {
        return byTopic.getOrDefault(topic, Set.of());
    }

    private static <K, V> void join(Map<K, Set<V>> groups, K key, V member) {
        groups.computeIfAbsent(key, absent -> new HashSet<>(2)).add(member);
    }

    private static <K> void leave(Map<K, Set<Waiter>> groups, K key, Waiter waiter) {
        groups.computeIfPresent(key, (present, others) -> others.remove(waiter) && others.isEmpty() ? null : others);
    }
}
