package dev.tidemark.tracking;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.TableName;
import dev.tidemark.log.archive.store.ArchiveConfig;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Opens a {@link TrackingBatch}. */
@Singleton
public class TrackingBatches {
    final TableTracking tables;
    final SchemaTracking schemas;
    final ArchiveConfig archive;
    private final Upkeep upkeep;

    TrackingBatches(TableTracking tables, SchemaTracking schemas, ArchiveConfig archive, Upkeep upkeep) {
        this.tables = tables;
        this.schemas = schemas;
        this.archive = archive;
        this.upkeep = upkeep;
    }

    /** Call it outside the transaction, before a batch that is no rehearsal. */
    public void prepare() {
        upkeep.addEventTriggers();
    }

    /** It locks none of the users' tables, and its transaction must be rolled back. */
    public TrackingBatch rehearsal(Connection connection, Caller caller, Catalog catalog) throws SQLException {
        return new TrackingBatch(this, connection, caller, catalog, true);
    }

    /**
     * Locking tables in one order while a busy application locks them in another would time out every time. So each
     * attempt starts with those that earlier ones could not get, and the order becomes the application's.
     */
    public TrackingBatch open(Connection connection, Caller caller, Catalog catalog, List<TableName> lockFirst)
            throws SQLException {
        var batch = new TrackingBatch(this, connection, caller, catalog, false);
        TableTracking.begin(connection, caller);
        for (TableName table : lockFirst) {
            batch.lockEarly(table);
        }
        return batch;
    }
}
