package dev.tidemark.sync;

import dev.tidemark.sync.source.ValueIndexer;
import dev.tidemark.tail.RecentEntries;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;

/** Leaves the tail next to no room, so that pulls read from the database, through the index of values. */
@Singleton
record TinyTail(RecentEntries recent, ValueIndexer indexer, MeterRegistry metrics) {
    /** A few entries, so that some reads still span both. */
    private static final int BYTES = 2000;

    void shrink() {
        recent.limitTo(BYTES);
    }

    void restore() {
        recent.limitTo(RecentEntries.DEFAULT_BYTES);
    }

    void indexAll() {
        indexer.catchUp(1);
    }

    double lookups() {
        return metrics.counter("tidemark.sync.index.lookups").count();
    }
}
