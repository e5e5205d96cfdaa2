package dev.tidemark.feed;

import dev.tidemark.log.Coverage;
import dev.tidemark.log.History;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;

/** One request's way through a list that is read from the log. It remembers where its last page ended. */
interface Listing {
    Instant settleUntil();

    /** The next page, finished, from the snapshot that the history belongs to. One that throws moves nothing on. */
    Items next(Connection connection, History history, Coverage coverage, long maxBytes) throws SQLException;
}
