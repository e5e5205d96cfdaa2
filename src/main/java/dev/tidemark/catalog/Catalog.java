package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything that is tracked and how, as of one moment. Immutable, so requests read it without a query. */
public final class Catalog {
    private final long generation;
    private final int databaseId;
    private final Retention retention;
    private final boolean autoCleanup;
    private final Map<String, TrackingOptions> schemas;
    private final Map<Integer, Table> byId = new LinkedHashMap<>();
    private final Map<TableName, Table> byName = new HashMap<>();

    Catalog(
            long generation,
            int databaseId,
            Retention retention,
            boolean autoCleanup,
            Map<String, TrackingOptions> schemas,
            List<Table> tables) {
        this.generation = generation;
        this.databaseId = databaseId;
        this.retention = retention;
        this.autoCleanup = autoCleanup;
        this.schemas = Map.copyOf(schemas);
        tables.forEach(table -> byId.put(table.id(), table));
        // A dropped table and a later one may share a name. The name means the one that lives, else the newest.
        tables.stream()
                .sorted(Comparator.comparing(Table::isLive).thenComparing(Table::id))
                .forEach(table -> byName.put(table.name(), table));
    }

    /** Moves whenever anything here, or anything else announced through {@link CatalogStore#announceChange}, does. */
    public long generation() {
        return generation;
    }

    public int databaseId() {
        return databaseId;
    }

    /** The retention of tables that have none of their own. */
    public Retention retention() {
        return retention;
    }

    public Retention retentionOf(Table table) {
        var own = table.options().retention();
        return own == null ? retention : own;
    }

    /** Whether a hold stops every purge and erasure of the table's history. */
    public boolean isHeld(Table table) {
        return Boolean.TRUE.equals(table.options().hold());
    }

    public boolean autoCleanup() {
        return autoCleanup;
    }

    public Map<String, TrackingOptions> schemas() {
        return schemas;
    }

    /** In id order, with dropped and untracked tables, whose history is still readable. */
    public Collection<Table> tables() {
        return byId.values();
    }

    public Optional<Table> byId(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Table> find(TableName name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Table require(TableName name) {
        return find(name)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.TABLE_NOT_TRACKED,
                        name + " is not tracked.",
                        "Check the name against GET /v1/tables, or track it with PUT /v1/tables/{table}."));
    }
}
