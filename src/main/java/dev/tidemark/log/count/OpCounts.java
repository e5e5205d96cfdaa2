package dev.tidemark.log.count;

/** How many entries there are of each operation. */
public record OpCounts(long insert, long update, long delete, long truncate, long ddl, long reset) {}
