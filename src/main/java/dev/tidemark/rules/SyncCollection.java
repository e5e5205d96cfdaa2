package dev.tidemark.rules;

import dev.tidemark.db.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A collection as it holds against one catalog.
 *
 * @param id stays the same when the collection is saved again, and is never reused after a delete
 * @param tableIds all its tables in the order given, closed ones too
 * @param ruledTables those that are open, in the same order
 * @param closed by table id, why nobody has access; the text is for admins, since it names hidden columns
 * @param runAs the database role that pushes write as; null for the service's own
 */
public record SyncCollection(
        int id,
        String name,
        List<Integer> tableIds,
        List<RuledTable> ruledTables,
        Map<Integer, String> closed,
        @Nullable String runAs,
        List<TableName> functions) {

    /** Empty if the table is closed or not in the collection. */
    public Optional<RuledTable> ruledTable(int tableId) {
        return ruledTables.stream()
                .filter(ruled -> ruled.table().id() == tableId)
                .findFirst();
    }
}
