package dev.tidemark.log;

/**
 * A time during which the log only grows and the catalog stays the same. Whatever was cached under one head holds under
 * every head of an equal epoch. A restart, failover, purge, erasure or schema change begins a new one.
 */
public record Epoch(String incarnation, long generation) {
    /** SQL for the database's present incarnation. Null until a round has marked this start of the server. */
    public static final String INCARNATION = """
            (select concat_ws(' ', id, extract(epoch from pg_postmaster_start_time()), 'tidemark.intake'::regclass::oid)
               from tidemark.boot)""";

    /** Epochs of different incarnations have no order, since a restore can set the generation back. */
    public boolean isBefore(Epoch other) {
        return incarnation.equals(other.incarnation) && generation < other.generation;
    }
}
