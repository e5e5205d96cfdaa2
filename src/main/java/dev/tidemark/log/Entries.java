package dev.tidemark.log;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries, one at a time. Stopping early is cheap, and the connection stays free for other statements meanwhile. */
@FunctionalInterface
public interface Entries extends AutoCloseable {
    static Entries of(List<Entry> entries) {
        var rest = entries.iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }

    /** Null at the end. */
    @Nullable
    Entry next() throws SQLException;

    @Override
    default void close() throws SQLException {}
}
