package dev.tidemark.rules;

import dev.tidemark.catalog.Table;
import dev.tidemark.db.DatabaseException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** {@link ColumnFactStore} for the length of one request, asking once per table. */
public final class ColumnFacts {
    private final Connection connection;
    private final Map<Integer, Map<String, ColumnFactStore.Facts>> byTable = new HashMap<>();

    public ColumnFacts(Connection connection) {
        this.connection = connection;
    }

    public Optional<ColumnFactStore.Facts> of(Table table, String column) {
        return Optional.ofNullable(
                byTable.computeIfAbsent(table.id(), id -> read(table)).get(column));
    }

    private Map<String, ColumnFactStore.Facts> read(Table table) {
        try {
            return ColumnFactStore.of(connection, table.name());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }
}
