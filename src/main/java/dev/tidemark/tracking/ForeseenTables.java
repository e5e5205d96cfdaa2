package dev.tidemark.tracking;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Horizon;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The catalog as the sealer will make it once a transaction has committed, so that rules can be saved in that transaction. */
final class ForeseenTables {
    private final TableStates states = new TableStates();
    private Catalog catalog;

    ForeseenTables(Connection connection, Catalog present) throws SQLException {
        catalog = present;
        states.reload(connection, present.generation());
    }

    Catalog catalog() {
        return catalog;
    }

    void put(List<Table> tables) {
        catalog = catalog.with(tables);
    }

    /** For a table that stays tracked or stopped as it is. */
    Table withOptions(Table table, TableOptions options, boolean viaSchema) {
        TableState state = Objects.requireNonNull(states.get(table.id()));
        return reshaped(table.id(), state.definition(), options, table.status(), viaSchema);
    }

    Table reshaped(int tableId, Definition definition, TableOptions options, TableStatus status, boolean viaSchema) {
        var next = new Reshaping(states.get(tableId), definition, options);
        Optional<Table> known = catalog.byId(tableId);
        return new Table(
                tableId,
                new Shape(0, tableId, next.body()),
                status,
                null,
                false,
                next.options(),
                viaSchema,
                known.map(Table::startedVersion).orElse(0L),
                known.map(Table::horizon).orElse(new Horizon(0, Instant.EPOCH)));
    }

    Table stopped(Table table, boolean bySchema) {
        TableState state = Objects.requireNonNull(states.get(table.id()));
        return reshaped(table.id(), state.definition(), table.options(), TableStatus.UNTRACKED, bySchema);
    }
}
