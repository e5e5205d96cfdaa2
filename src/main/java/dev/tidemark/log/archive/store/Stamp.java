package dev.tidemark.log.archive.store;

/** What a store tells of a file without reading it. It changes when the file does. */
public record Stamp(long bytes, String revision) {}
