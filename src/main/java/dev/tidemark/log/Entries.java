package dev.tidemark.log;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Entries, one at a time. Stopping early is cheap, and the connection stays free for other statements meanwhile. */
@FunctionalInterface
public interface Entries extends AutoCloseable {
    /** Null at the end. */
    @Nullable
    Entry next() throws SQLException;

    @Override
    default void close() throws SQLException {}
}
