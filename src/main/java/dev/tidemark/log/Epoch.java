package dev.tidemark.log;

/**
 * A time during which the log only grows and the catalog stays the same. Whatever was cached under one head holds under
 * every head of an equal epoch. A restart, failover, purge, erasure or schema change begins a new one.
 */
public record Epoch(String incarnation, long generation) {
    /** Epochs of different incarnations have no order, since a restore can set the generation back. */
    public boolean isBefore(Epoch other) {
        return incarnation.equals(other.incarnation) && generation < other.generation;
    }
}
