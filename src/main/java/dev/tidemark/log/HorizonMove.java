package dev.tidemark.log;

import dev.tidemark.auth.Caller;
import java.sql.Connection;

/**
 * A CDI event, fired inside the read-committed transaction that moves a table's horizon, while the entries are still
 * there. Once it commits, all of the table's entries up to the version go, except {@code ddl} entries.
 *
 * @param previousVersion the horizon until now; 0 if nothing was purged
 */
public record HorizonMove(Connection connection, int tableId, long previousVersion, long version, Caller caller) {}
