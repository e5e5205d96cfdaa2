package dev.tidemark.tracking;

import dev.tidemark.capture.schema.PlannedTables;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What is tracked, as a configuration document says it.
 *
 * @param tables those that their schema does not account for. Empty options mean that the table is not to be tracked.
 */
public record DeclaredTracking(Map<String, TrackingOptions> schemas, Map<TableName, Optional<TrackingOptions>> tables) {
    public static DeclaredTracking of(Connection connection, Catalog catalog) throws SQLException {
        var schemas = TrackedSchemas.allTracked(connection);
        var tables = new HashMap<TableName, Optional<TrackingOptions>>();
        for (Table table : catalog.tables()) {
            if (catalog.require(table.name()).id() == table.id()
                    && catalog.heirOf(table).id() == table.id()) {
                add(table, schemas.containsKey(table.name().schema()), tables);
            }
        }
        PlannedTables.all(connection).forEach((name, plan) -> {
            if (catalog.find(name).filter(Table::isLive).isEmpty()) {
                tables.put(name, plan);
            }
        });
        return new DeclaredTracking(schemas, tables);
    }

    private static void add(Table table, boolean schemaIsTracked, Map<TableName, Optional<TrackingOptions>> tables) {
        if (table.status() == TableStatus.UNTRACKED) {
            if (schemaIsTracked && !table.viaSchema()) {
                tables.put(table.name(), Optional.empty());
            }
            return;
        }
        var options = new OptionsView(
                table.shape(),
                schemaIsTracked ? table.options() : table.options().leavingSchema());
        TrackingOptions declared = options.declared();
        if (!schemaIsTracked || !table.viaSchema() || !declared.equals(TrackingOptions.DEFAULTS)) {
            tables.put(table.name(), Optional.of(declared));
        }
    }
}
