package dev.tidemark.rules;

import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A collection as it holds against one catalog.
 *
 * @param id stays the same when the collection is saved again, and is never reused after a delete
 * @param tableIds all its tables in the order given, closed ones too
 * @param ruledTables those that are open, in the same order
 * @param closed by table id, why nobody has access; the text is for admins, since it names hidden columns
 */
public record SyncCollection(
        int id, String name, List<Integer> tableIds, List<RuledTable> ruledTables, Map<Integer, String> closed) {

    /** Empty if the table is closed or not in the collection. */
    public Optional<RuledTable> ruledTable(int tableId) {
        return ruledTables.stream()
                .filter(ruled -> ruled.table().id() == tableId)
                .findFirst();
    }

    /** The tables with a single rule that renames no column and negates no membership. */
    public List<TableRule> tables() {
        return ruledTables.stream()
                .filter(ruled ->
                        ruled.rules().size() == 1 && ruled.deviceNames().isEmpty())
                .filter(ruled -> Stream.concat(
                                Stream.of(ruled.where()),
                                ruled.where().memberships().map(Membership::where))
                        .flatMap(Condition::tests)
                        .noneMatch(test -> test instanceof Condition.Not not && not.inner() instanceof Condition.In))
                .map(ruled -> ruled.rules().get(0))
                .toList();
    }

    /** One of {@link #tables}. */
    public Optional<TableRule> table(int tableId) {
        return tables().stream().filter(rule -> rule.table().id() == tableId).findFirst();
    }
}
