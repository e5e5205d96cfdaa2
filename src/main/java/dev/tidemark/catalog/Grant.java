package dev.tidemark.catalog;

import dev.tidemark.auth.Caller;
import dev.tidemark.db.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The history that one caller may read, in one catalog. A key lists names, but comparing names would lose a table when
 * it is renamed, and hand over whichever table takes the name. So each name means the table that had it when the key was
 * made, or else the first to get it.
 *
 * @param tableIds the tables that are granted whole
 * @param formerHolders by table id, the names under which a granted table's predecessors held its history
 * @param presentNames the key's tables under today's names
 */
public record Grant(
        Caller caller,
        Catalog catalog,
        Set<Integer> tableIds,
        Map<Integer, Set<TableName>> formerHolders,
        Set<TableName> presentNames) {

    public static Grant of(Caller caller, Catalog catalog) {
        var grant = new Grant(caller, catalog, new HashSet<>(), new HashMap<>(), new HashSet<>());
        for (TableName name : caller.tables()) {
            catalog.firstToHave(name, caller.namedAtVersion())
                    .ifPresentOrElse(table -> grant.add(table, name), () -> grant.presentNames.add(name));
        }
        return grant;
    }

    public boolean covers(Table table) {
        return covers(table.id(), table.name());
    }

    /**
     * Whether the caller may read what a table held while it had this name. A key that lists the table reaches all of
     * its history. One that lists a schema does not reach what the table held in another.
     */
    public boolean covers(int tableId, TableName nameThen) {
        return caller.mayReadSchema(nameThen.schema())
                || tableIds.contains(tableId)
                || formerHolders.getOrDefault(tableId, Set.of()).contains(nameThen);
    }

    public boolean covers(Shape shape) {
        return covers(shape.tableId(), shape.name());
    }

    /** For a name in a request. One that is not tracked is covered if the key lists it, so that it gets a 404. */
    public boolean covers(TableName name) {
        return catalog.find(name)
                .map(this::covers)
                .orElseGet(() ->
                        caller.mayReadSchema(name.schema()) || caller.tables().contains(name));
    }

    /** Whether some of the schema is granted, or was when the key was made. */
    public boolean reachesInto(String schema) {
        return caller.mayReadSchema(schema)
                || presentNames.stream().anyMatch(name -> name.schema().equals(schema))
                || caller.tables().stream().anyMatch(name -> name.schema().equals(schema));
    }

    public List<String> tableNames() {
        return presentNames.stream().map(TableName::toString).sorted().toList();
    }

    /** Granting all of the table's predecessors would hand over the history of whichever name it takes later. */
    private void add(Table listed, TableName name) {
        Table present = listed;
        tableIds.add(listed.id());
        for (Predecessor swap : catalog.swapsForKeySince(listed.id(), caller.namedAtVersion())) {
            tableIds.add(swap.successorId());
            present = catalog.byId(swap.successorId()).orElse(present);
        }
        presentNames.add(present.name());
        for (Predecessor before : catalog.predecessorsAs(listed, name, caller.namedAtVersion())) {
            formerHolders
                    .computeIfAbsent(before.tableId(), id -> new HashSet<>())
                    .add(before.name());
        }
    }
}
