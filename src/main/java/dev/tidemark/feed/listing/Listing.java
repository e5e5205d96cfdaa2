package dev.tidemark.feed.listing;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.log.Head;
import dev.tidemark.log.read.History;
import dev.tidemark.log.token.Coverage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's way through a list that is read from the log. It remembers where its last page ended. */
public interface Listing {
    /** Takes pages as they are finished. */
    interface Sink {
        /** The bytes that the next page may have, or 0 if none is wanted. */
        long room();

        void accept(Items page);
    }

    Instant settleUntil();

    /** Stands around the reading of each page, on a thread that may block and holds no connection. */
    default <T> T around(Head head, Coverage coverage, Supplier<T> reading) {
        return reading.get();
    }

    /** The next page, finished, from the snapshot that the history belongs to. One that throws moves nothing on. */
    Items next(Connection connection, History history, Coverage coverage, long maxBytes) throws SQLException;

    /** The next pages, for as long as the sink has room. If it throws, the listing stands after the last one accepted. */
    default void read(Connection connection, History history, Coverage coverage, Sink sink) throws SQLException {
        while (sink.room() > 0) {
            sink.accept(next(connection, history, coverage, sink.room()));
        }
    }

    /** Equal for listings whose next page is the same, given one coverage and head. Null if it is not to be read ahead. */
    @Nullable
    Object question();

    /** A listing that goes on from the same place by itself. */
    Listing copy();

    /** Moves past a page that another listing read for the same question. */
    void skip(Page page);
}
