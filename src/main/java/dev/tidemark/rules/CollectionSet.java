package dev.tidemark.rules;

import java.util.Map;

/** All collections as they hold against one catalog. Immutable. */
public record CollectionSet(Map<String, SyncCollection> byName) {
    public SyncCollection require(String name) {
        var collection = byName.get(CollectionName.parse(name));
        if (collection == null) {
            throw CollectionName.notFound(name);
        }
        return collection;
    }
}
