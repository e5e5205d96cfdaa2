package dev.tidemark.catalog;

import java.time.Instant;

/** The newest commit that retention has purged entries from. Everything after it is in the log. */
public record Horizon(long version, Instant committedAt) {}
