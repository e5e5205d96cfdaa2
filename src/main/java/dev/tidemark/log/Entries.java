package dev.tidemark.log;

import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Entries, one at a time. Stopping early is cheap, and the connection stays free for other statements meanwhile. */
@FunctionalInterface
public interface Entries extends AutoCloseable {
    static Entries of(Iterator<Entry> rest) {
        return () -> rest.hasNext() ? rest.next() : null;
    }

    /** Closes each even if the connection has broken, since any may hold the turn for huge rows. */
    static void closeAll(List<? extends Entries> all) throws SQLException {
        SQLException failure = null;
        for (var entries : all) {
            try {
                entries.close();
            } catch (SQLException broken) {
                failure = broken;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Null at the end. */
    @Nullable
    Entry next() throws SQLException;

    /** Passes entries until the visitor returns false, and closes this. Returns whether the visitor took them all. */
    default boolean drain(Predicate<Entry> visitor) throws SQLException {
        try (this) {
            for (var entry = next(); entry != null; entry = next()) {
                if (!visitor.test(entry)) {
                    return false;
                }
            }
            return true;
        }
    }

    @Override
    default void close() throws SQLException {}
}
