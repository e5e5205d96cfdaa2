package dev.tidemark.log;

import java.sql.Connection;

/**
 * A CDI event, fired inside the read-committed transaction that archives a table's entries. Once it commits, the table's
 * inserts, updates and deletes up to the version are no longer in the database.
 */
public record ArchiveMove(Connection connection, int tableId, long version) implements EntriesLeaving {}
