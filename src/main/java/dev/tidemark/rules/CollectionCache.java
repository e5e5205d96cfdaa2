package dev.tidemark.rules;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The collections that go with a head of the log, read once per change of the catalog. */
@Singleton
public class CollectionCache {
    /** Requests that began just before a change still ask for the epoch before it. */
    private static final int EPOCHS_KEPT = 4;

    private final Database database;
    private final AsyncCache<Epoch, CollectionSet> cache = Caffeine.newBuilder()
            .maximumSize(EPOCHS_KEPT)
            .executor(task -> Infrastructure.getDefaultWorkerPool().execute(task))
            .buildAsync();

    CollectionCache(Database database) {
        this.database = database;
    }

    /** Never blocks, and is already complete unless the catalog has just moved. Do not cancel it: it is shared. */
    public CompletableFuture<CollectionSet> at(Head head) {
        return cache.get(head.epoch(), epoch -> load(head.catalog()));
    }

    /** {@link #at} for a worker thread that holds no connection. */
    public CollectionSet await(Head head) {
        return cache.synchronous().get(head.epoch(), epoch -> load(head.catalog()));
    }

    private CollectionSet load(Catalog catalog) {
        return database.catalogTransaction(connection -> {
            var resolver = new RuleResolver(connection, catalog);
            return new CollectionSet(StoredCollection.<StoredCollection>listAll().stream()
                    .map(resolver::resolve)
                    .collect(Collectors.toUnmodifiableMap(SyncCollection::name, collection -> collection)));
        });
    }
}
