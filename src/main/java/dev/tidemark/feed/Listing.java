package dev.tidemark.feed;

import dev.tidemark.log.Coverage;
import dev.tidemark.log.History;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One request's way through a list that is read from the log. It remembers where its last page ended. */
interface Listing {
    Instant settleUntil();

    /** The next page, finished, from the snapshot that the history belongs to. One that throws moves nothing on. */
    Items next(Connection connection, History history, Coverage coverage, long maxBytes) throws SQLException;

    /** Equal for listings whose next page is the same, given one coverage and head. Null if it is not to be read ahead. */
    @Nullable
    Object question();

    /** A listing that goes on from the same place by itself. */
    Listing copy();

    /** Moves past a page that another listing read for the same question. */
    void skip(Page page);
}
