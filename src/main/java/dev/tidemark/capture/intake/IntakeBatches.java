package dev.tidemark.capture.intake;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches intake rows in sealing order, whole transactions at a time, and deletes those that were sealed. */
public interface IntakeBatches extends AutoCloseable {
    /** A committed transaction, whose {@code lastSeq} is its place in the sealing order. */
    record Transaction(long xid, long lastSeq, long lastWriteMicros, boolean mayRevisitKeys) {}

    /** An intake row. A large one lacks its body, which is to be found at {@code place}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Fetched(
            Transaction transaction,
            byte[] change,
            @Nullable String place) {}

    /** In every batch but the last. */
    int ROWS = 2_000;

    IntakeTable table();

    List<Fetched> next() throws SQLException;

    /** Hears of each transaction as its sealing begins. */
    default void taking(Transaction transaction) throws SQLException {}

    /** Returns how many rows it has deleted in all. */
    long removeTaken() throws SQLException;

    @Override
    void close() throws SQLException;
}
