package dev.tidemark.log;

import dev.tidemark.catalog.Catalog;
import java.time.Instant;

/**
 * The end of the log as one round of sealing left it.
 *
 * @param version 0 while the log is empty
 * @param committedAt the epoch while the log is empty
 * @param checkedAt the database's time when the round began: whatever committed earlier is at or before the version
 * @param incarnation changes when the database may have gone back in time (restart, failover, restore), so anything
 *     cached by version must be dropped
 * @param catalog as of the version
 */
public record Head(long version, Instant committedAt, Instant checkedAt, String incarnation, Catalog catalog) {
    public Epoch epoch() {
        return new Epoch(incarnation, catalog.generation());
    }
}
