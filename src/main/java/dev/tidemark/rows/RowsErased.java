package dev.tidemark.rows;

import java.sql.Connection;
import java.util.Set;
import java.util.UUID;

/**
 * A CDI event, fired inside an erasure's transaction, for whoever keeps copies of rows outside the log.
 *
 * @param rowIds the {@link RowId} of every key that the row has had
 */
public record RowsErased(Connection connection, Set<UUID> rowIds) {}
