package dev.tidemark.catalog;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * A CDI event, fired inside the transaction that changes how a table is tracked. An observer that depends on the table
 * vetoes the change by throwing.
 *
 * @param options null if tracking is being stopped
 */
public record TrackingChange(
        Connection connection,
        Catalog catalog,
        Table table,
        @Nullable TableOptions options) {}
