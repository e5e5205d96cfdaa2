package dev.tidemark.tracking;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.schema.PlannedTables;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.catalog.TrackedTable;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Changes the tracking of many schemas and tables in the caller's one transaction, by the same steps as their PUTs. Call
 * {@link #schema} for each schema, {@link #table} for each table, {@link #tablesOf} for each schema, then change what
 * depends on the tables, and {@link #finish}.
 */
public final class TrackingBatch {
    private final TrackingBatches services;
    private final Connection connection;
    private final Caller caller;
    private final Catalog before;
    private final boolean rehearsal;
    private final ForeseenTables foreseen;
    private final Map<String, TrackingOptions> schemas;
    private final Map<String, SchemaPlan> plans = new HashMap<>();
    private int lastMadeUpId;

    TrackingBatch(TrackingBatches services, Connection connection, Caller caller, Catalog before, boolean rehearsal)
            throws SQLException {
        this.services = services;
        this.connection = connection;
        this.caller = caller;
        this.before = before;
        this.rehearsal = rehearsal;
        foreseen = new ForeseenTables(connection, before);
        schemas = new HashMap<>(before.schemas());
    }

    /** As it will be, but for its schemas. */
    public Catalog catalog() {
        return foreseen.catalog();
    }

    public void replace(List<Table> tables) {
        foreseen.put(tables);
    }

    /** Sets a schema's options, or with none stops it. Returns what it names that does not exist. */
    public List<String> schema(String schema, Optional<OptionsPatch> asked) throws SQLException {
        if (asked.isEmpty()) {
            if (schemas.remove(schema) != null) {
                services.schemas.stop(connection, caller, schema);
            }
            return List.of();
        }
        services.archive.requireFor(asked.get().given().archiveAfter());
        var wish = TrackedSchemas.lock(connection, schema);
        var plan = SchemaPlan.of(connection, catalog(), schema, wish, asked.get(), OptionsCheck.OF_A_DOCUMENT);
        services.schemas.store(connection, caller, plan);
        plans.put(schema, plan);
        schemas.put(schema, plan.options());
        foreseen.put(plan.changed().stream()
                .map(table -> foreseen.withOptions(table, table.options(), table.viaSchema()))
                .toList());
        if (!SchemaPlan.exists(connection, schema)) {
            return List.of("There is no schema " + Identifier.display(schema) + ".");
        }
        List<String> columns = SchemaPlan.columnsOf(connection, schema);
        return missingColumns(plan.options(), name -> columns.stream().noneMatch(name::equalsIgnoreCase));
    }

    /** Tracks a table, now or when it comes, or with no options stops it. Returns what it names that does not exist. */
    public List<String> table(TableName name, Optional<OptionsPatch> asked) throws SQLException {
        OptionsCheck.requireUsersSchema(name.schema());
        Optional<TrackingOptions> planned = PlannedTables.take(connection, name);
        if (asked.isEmpty()) {
            PlannedTables.put(connection, name, null);
            catalog().find(name).ifPresent(table -> foreseen.put(List.of(foreseen.stopped(table, false))));
            return List.of();
        }
        services.archive.requireFor(asked.get().given().archiveAfter());
        var patch = new OptionsPatch(
                asked.get().applyTo(planned.orElse(TrackingOptions.DEFAULTS)),
                asked.get().cleared());
        Candidate candidate = Candidate.named(connection, name).orElse(null);
        if (candidate == null) {
            plan(name, patch);
            return List.of("There is no table " + name + ".");
        }
        if (planned.isPresent() && candidate.in(catalog()).filter(Table::isLive).isEmpty()) {
            // It has only just come. With its plan in place it starts as it would have by itself, with its rows.
            PlannedTables.put(connection, name, patch.given());
        }
        Table table = track(candidate, patch, false);
        var view = new OptionsView(table.shape(), table.options());
        return missingColumns(table.options().own(), view::isMissing);
    }

    /** Starts and stops the tables that have no say of their own, as their schema now asks. */
    public void tablesOf(String schema) throws SQLException {
        SchemaPlan plan = plans.get(schema);
        List<Table> stopping = plan != null
                ? plan.stopping()
                : before.schemas().containsKey(schema) ? SchemaPlan.tablesOf(catalog(), schema) : List.of();
        foreseen.put(stopping.stream()
                .flatMap(table -> catalog().byId(table.id()).stream())
                .filter(Table::viaSchema)
                .map(table -> foreseen.stopped(table, true))
                .toList());
        if (plan != null) {
            for (Candidate candidate : plan.toStart(connection, catalog())) {
                // A rehearsal gives a new table no id in the database.
                if (catalog().find(candidate.name()).filter(Table::isLive).isEmpty()) {
                    track(candidate, OptionsPatch.NONE, true);
                }
            }
        }
    }

    /** Whether the table does not exist, and would be tracked if it came. */
    public boolean awaits(TableName name) throws SQLException {
        return Candidate.named(connection, name).isEmpty()
                && Optional.ofNullable(PlannedTables.all(connection).get(name))
                        .map(Optional::isPresent)
                        .orElseGet(() -> schemas.containsKey(name.schema())
                                || catalog()
                                        .find(name)
                                        .filter(table -> table.status() == TableStatus.DROPPED)
                                        .isPresent());
    }

    /** The tables that were tracked before, and that the batch has touched. */
    public List<Table> touched() {
        return before.tables().stream()
                .filter(table ->
                        table.status() != TableStatus.UNTRACKED && !after(table).equals(table))
                .toList();
    }

    /** Lets whatever depends on one of {@link #touched} object, and stops it if that was asked. */
    public void settle(Table table) throws SQLException {
        Table after = after(table);
        if (after.status() != TableStatus.UNTRACKED) {
            services.tables.checkOptions(connection, catalog(), table, after.options());
        } else if (rehearsal) {
            services.tables.checkUntrack(connection, catalog(), List.of(table));
        } else {
            services.tables.untrack(connection, catalog(), caller, table, after.viaSchema());
        }
    }

    /** Tracked any earlier, a schema would take its tables for new ones, and log their rows as inserts. */
    public void finish() throws SQLException {
        for (String schema : plans.keySet()) {
            TrackedSchemas.setWanted(connection, schema, true);
        }
        CatalogStore.announceChange(connection);
    }

    void lockEarly(TableName name) throws SQLException {
        Optional<Candidate> candidate = Candidate.named(connection, name);
        if (candidate.isPresent()) {
            lock(candidate.get());
        }
    }

    private Table after(Table table) {
        return catalog().byId(table.id()).orElseThrow();
    }

    /** A dropped table's options wait for the next table of its name by themselves. */
    private void plan(TableName name, OptionsPatch patch) throws SQLException {
        OptionsCheck.requireTableOptions(patch.given());
        Table dropped = catalog()
                .find(name)
                .filter(table -> table.status() == TableStatus.DROPPED
                        && catalog().heirOf(table).id() == table.id())
                .orElse(null);
        if (dropped == null) {
            PlannedTables.put(connection, name, patch.given());
        } else {
            services.tables.changeOptions(connection, caller, dropped, patch);
            var options = dropped.options().patched(patch, schemas.containsKey(name.schema()));
            foreseen.put(List.of(foreseen.withOptions(dropped, options, dropped.viaSchema())));
        }
    }

    private Table track(Candidate candidate, OptionsPatch asked, boolean bySchema) throws SQLException {
        String schema = candidate.name().schema();
        Optional<Table> known = candidate.in(catalog());
        if (known.isEmpty() && candidate.knownId() != null) {
            throw new ApiException(ErrorCode.UNAVAILABLE, candidate.name() + " was created just now.", "Try again.");
        }
        Optional<Table> tracked = known.filter(table -> table.status() != TableStatus.UNTRACKED);
        if (tracked.isEmpty()) {
            candidate.requireTrackable();
        }
        Optional<TrackedTable> wish = rehearsal ? Optional.empty() : lock(candidate);
        TableOptions options = known.map(Table::options)
                .orElseGet(() -> TableOptions.NONE.withSchema(schemas.getOrDefault(schema, TrackingOptions.DEFAULTS)));
        var plan = bySchema
                ? new TablePlan(candidate.definition(connection), asked, options)
                : TablePlan.of(
                        connection, candidate, options, schemas.containsKey(schema), asked, OptionsCheck.OF_A_DOCUMENT);
        int id;
        if (rehearsal) {
            id = known.map(Table::id).orElseGet(() -> --lastMadeUpId);
        } else {
            boolean withSchema =
                    schemas.containsKey(schema) && !before.schemas().containsKey(schema);
            TrackedTable stored = services.tables.store(connection, caller, wish, candidate, plan.patch(), withSchema);
            stored.viaSchema = bySchema;
            id = stored.id;
        }
        Table table = tracked.map(same -> foreseen.withOptions(same, plan.options(), bySchema))
                .orElseGet(() ->
                        foreseen.reshaped(id, plan.definition(), plan.options(), TableStatus.CAPTURING, bySchema));
        foreseen.put(List.of(table));
        return table;
    }

    private Optional<TrackedTable> lock(Candidate candidate) throws SQLException {
        try {
            return TableTracking.lock(connection, caller, candidate.relation());
        } catch (SQLException failure) {
            if (DatabaseException.isLockTimeout(failure)) {
                throw new TableBusyException(candidate.name(), failure);
            }
            throw failure;
        }
    }

    private static List<String> missingColumns(TrackingOptions options, Predicate<String> isMissing) {
        return options.columnNames()
                .distinct()
                .filter(isMissing)
                .map(name -> "There is no column \"" + name + "\".")
                .toList();
    }
}
