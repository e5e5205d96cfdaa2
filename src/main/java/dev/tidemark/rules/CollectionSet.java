package dev.tidemark.rules;

import dev.tidemark.rules.condition.TopicColumn;
import java.util.Map;
import java.util.stream.Collectors;

/** All collections as they hold against one catalog. Immutable. */
public record CollectionSet(Map<String, SyncCollection> byName) {
    /** The columns by whose values sync finds a user's changes, by their keys in the stored index. */
    public Map<Long, TopicColumn> topicColumns() {
        return byName.values().stream()
                .flatMap(collection -> collection.ruledTables().stream())
                .flatMap(ruled -> ruled.rules().stream())
                .flatMap(TableRule::narrowings)
                .flatMap(narrowing -> narrowing.columns().stream())
                .distinct()
                .collect(Collectors.toMap(TopicColumn::key, column -> column, (one, other) -> one));
    }

    public SyncCollection require(String name) {
        var collection = byName.get(CollectionName.parse(name));
        if (collection == null) {
            throw CollectionName.notFound(name);
        }
        return collection;
    }
}
