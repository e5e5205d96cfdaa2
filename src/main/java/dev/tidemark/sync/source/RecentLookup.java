package dev.tidemark.sync.source;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.tail.TailIndex;
import dev.tidemark.tail.TailRange;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds the entries of interest among those in memory. */
final class RecentLookup {
    private record ByValue(TopicColumn column) implements TailIndex.Filing {
        @Override
        public List<String> keysOf(Entry entry) {
            return entry.tableId() == column.tableId() ? EntryValues.of(entry).in(column) : List.of();
        }
    }

    /** A live client is about this far behind, and judges so few sooner than the whole tail is indexed for it. */
    private static final int FEW_ENTRIES = 8;

    private static final TailIndex.Filing EVENTS =
            entry -> entry.op().changesOneRow() ? List.of() : List.of(EntryValues.ANY);

    private RecentLookup() {}

    static void visitEvents(TailRange range, Predicate<Entry> visitor) {
        range.choose(EVENTS, List.of(EntryValues.ANY));
        range.visitChosen(visitor);
    }

    /** Returns whether the visitor took them all. */
    static boolean visit(TailRange range, Map<Integer, Interest> interests, Predicate<Entry> visitor) {
        var wholeTables = new HashSet<Integer>();
        interests.forEach((tableId, interest) -> {
            var cover = interest.cover(topic -> cost(topic, range));
            if (cover.isEmpty()) {
                wholeTables.add(tableId);
            }
            for (var topic : cover.orElse(List.of())) {
                range.choose(new ByValue(topic.column()), topic.values().keys());
                range.choose(new ByValue(topic.column()), List.of(EntryValues.ANY));
            }
        });
        range.chooseTables(wholeTables);
        return range.visitChosen(visitor);
    }

    /** The share of the column's values that the topic has. */
    private static double cost(Interest.Topic topic, TailRange range) {
        int values = topic.values().size();
        return range.size() <= FEW_ENTRIES + values
                ? Interest.UNUSABLE
                : values / (range.keyCount(new ByValue(topic.column())) + 1.0);
    }
}
