package dev.tidemark.rules;

import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a collection grants on one table, by ids. This is the stored form.
 *
 * @param columnIds null for every captured column, later ones included
 * @param writeColumnIds null for every visible column
 */
public record Rule(
        int tableId,
        Condition where,
        @Nullable List<Integer> columnIds,
        List<WriteOp> write,
        @Nullable List<Integer> writeColumnIds,
        @Nullable Condition writeWhere) {

    /** The memberships of both conditions. */
    public Stream<Membership> memberships() {
        return conditions().flatMap(Condition::memberships);
    }

    /** The columns of that table which the rule tests, as its own table or for membership. */
    public Stream<Integer> testedColumnIds(int ofTable) {
        return Stream.concat(
                conditions().filter(condition -> tableId == ofTable).flatMap(Condition::columnIds),
                memberships()
                        .filter(set -> set.tableId() == ofTable)
                        .flatMap(set -> Stream.concat(
                                Stream.of(set.column().id()), set.where().columnIds())));
    }

    private Stream<Condition> conditions() {
        return Stream.concat(Stream.of(where), Stream.ofNullable(writeWhere));
    }

    Rule mapConditions(UnaryOperator<Condition> change) {
        return new Rule(
                tableId,
                change.apply(where),
                columnIds,
                write,
                writeColumnIds,
                writeWhere == null ? null : change.apply(writeWhere));
    }
}
