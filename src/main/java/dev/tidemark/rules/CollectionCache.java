package dev.tidemark.rules;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.log.Head;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The collections that go with a head of the log, read once per change of the catalog. */
@Singleton
public class CollectionCache {
    private record Moment(String incarnation, long generation) {}

    /** Requests that began just before a change still ask for the moment before it. */
    private static final int MOMENTS_KEPT = 4;

    private final Database database;
    private final AsyncCache<Moment, CollectionSet> cache = Caffeine.newBuilder()
            .maximumSize(MOMENTS_KEPT)
            .executor(task -> Infrastructure.getDefaultWorkerPool().execute(task))
            .buildAsync();

    CollectionCache(Database database) {
        this.database = database;
    }

    /** Never blocks, and is already complete unless the catalog has just moved. Do not cancel it: it is shared. */
    public CompletableFuture<CollectionSet> at(Head head) {
        return cache.get(momentOf(head), moment -> load(head.catalog()));
    }

    /** {@link #at} for a worker thread that holds no connection. */
    public CollectionSet await(Head head) {
        return cache.synchronous().get(momentOf(head), moment -> load(head.catalog()));
    }

    private static Moment momentOf(Head head) {
        return new Moment(head.incarnation(), head.catalog().generation());
    }

    private CollectionSet load(Catalog catalog) {
        return database.catalogTransaction(connection -> {
            var resolver = RuleResolver.of(connection, catalog);
            return new CollectionSet(StoredCollection.<StoredCollection>listAll().stream()
                    .map(resolver::resolve)
                    .collect(Collectors.toUnmodifiableMap(SyncCollection::name, collection -> collection)));
        });
    }
}
