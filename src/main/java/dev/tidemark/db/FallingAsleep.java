package dev.tidemark.db;

/**
 * An event: this replica stops asking the database until the next request. Scheduled jobs are paused for it. Whatever
 * polls by other means must stop, and forget what that polling kept true.
 */
public record FallingAsleep() {}
