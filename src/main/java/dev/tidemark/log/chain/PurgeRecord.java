package dev.tidemark.log.chain;

import dev.tidemark.catalog.Horizon;
import dev.tidemark.log.Times;

/** The body of a link that lets a table's entries go, up to a version and its commit time. Times are microseconds. */
record PurgeRecord(long at, String actor, long version, long time) {
    Horizon horizon() {
        return new Horizon(version, Times.instant(time));
    }
}
