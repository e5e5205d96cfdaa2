package dev.tidemark.rules;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A collection as it holds against one catalog.
 *
 * @param id stays the same when the collection is saved again, and is never reused after a delete
 * @param tableIds all its tables in the order given, closed ones too
 * @param tables those that are open, in the same order
 * @param closed by table id, why nobody has access; the text is for admins, since it names hidden columns
 */
public record SyncCollection(
        int id, String name, List<Integer> tableIds, List<TableRule> tables, Map<Integer, String> closed) {

    /** Empty if the table is closed or not in the collection. */
    public Optional<TableRule> table(int tableId) {
        return tables.stream().filter(rule -> rule.table().id() == tableId).findFirst();
    }
}
