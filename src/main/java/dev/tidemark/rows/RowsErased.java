package dev.tidemark.rows;

import java.sql.Connection;
import java.util.Set;
import java.util.UUID;

/**
 * A CDI event, fired inside an erasure's transaction, for whoever keeps copies of rows outside the log.
 *
 * @param rowIds the {@link RowId} of every key that the rows have had
 * @param wholeTables the ids of the tables of which every row is meant
 */
public record RowsErased(Connection connection, Set<UUID> rowIds, Set<Integer> wholeTables) {}
