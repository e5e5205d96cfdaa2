package dev.tidemark.feed.listing;

import dev.tidemark.auth.Caller;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.log.store.DepartureStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.rules.CollectionCache;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;

/** Finds the tables that a request's scope stands for. */
@Singleton
public class Scopes {
    private final CollectionCache collections;
    private final DepartureStore departures;

    Scopes(CollectionCache collections, DepartureStore departures) {
        this.departures = departures;
        this.collections = collections;
    }

    /** Never blocks. It is complete at once, unless something must be loaded after a change to the catalog. */
    public CompletableFuture<Coverage> cover(ScopeParameters scope, Head head, Caller caller) {
        String name = scope.requireOneKind().collection();
        var catalog = head.catalog();
        if (scope.schema() != null) {
            String schema = Identifier.parse(scope.schema());
            return departures.at(head).thenApply(all -> Coverage.schema(schema, all, catalog, caller));
        }
        if (name == null) {
            var named = scope.table().stream().map(TableName::parse).toList();
            return CompletableFuture.completedFuture(
                    named.isEmpty() ? Coverage.database(catalog, caller) : Coverage.tables(named, catalog, caller));
        }
        return collections.at(head).thenApply(all -> {
            var collection = all.require(name);
            var tables = collection.tableIds().stream()
                    .flatMap(id -> catalog.byId(id).stream())
                    .toList();
            return Coverage.collection(collection.name(), tables, catalog, caller);
        });
    }
}
