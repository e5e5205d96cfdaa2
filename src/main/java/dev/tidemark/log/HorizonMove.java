package dev.tidemark.log;

import dev.tidemark.auth.Caller;
import java.sql.Connection;

/**
 * A CDI event, fired inside the read-committed transaction that moves a table's horizon, while the entries are still
 * there. Once it commits, all of the table's entries up to the version go, except {@code ddl} entries.
 */
public record HorizonMove(Connection connection, int tableId, long version, Caller caller) implements EntriesLeaving {}
