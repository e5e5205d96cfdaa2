package dev.tidemark.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one entry of a collection grants on its table, by ids. This is the stored form.
 *
 * @param columnIds null for every captured column, later ones included
 * @param deviceNames by column id, if the columns were given as a map
 * @param pinnedOnUpgrade the rule was saved without columns, and got those that its table had at the upgrade
 * @param writeColumnIds null for every visible column
 * @param writeWhereByOp in place of {@code writeWhere}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Rule(
        int tableId,
        Condition where,
        @Nullable Condition subset,
        @Nullable List<Integer> columnIds,
        @Nullable Map<Integer, String> deviceNames,
        boolean pinnedOnUpgrade,
        boolean history,
        List<WriteOp> write,
        @Nullable List<Integer> writeColumnIds,
        @Nullable Condition writeWhere,
        @Nullable Map<WriteOp, Condition> writeWhereByOp,
        @Nullable Condition check) {

    /** Null if the admin has stated none for this operation. */
    public @Nullable Condition writeWhere(WriteOp op) {
        return writeWhereByOp == null ? writeWhere : writeWhereByOp.get(op);
    }

    /** The memberships that decide what a user may see or write. */
    public Stream<Membership> accessMemberships() {
        return accessConditions().flatMap(Condition::memberships);
    }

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

    Rule mapConditions(UnaryOperator<Condition> change) {
        var byOp = writeWhereByOp == null ? null : new EnumMap<>(writeWhereByOp);
        if (byOp != null) {
            byOp.replaceAll((op, condition) -> change.apply(condition));
        }
        return new Rule(
                tableId,
                change.apply(where),
                subset == null ? null : change.apply(subset),
                columnIds,
                deviceNames,
                pinnedOnUpgrade,
                history,
                write,
                writeColumnIds,
                writeWhere == null ? null : change.apply(writeWhere),
                byOp,
                check == null ? null : change.apply(check));
    }

    /** One rule for every row, with all the columns and writes that any of these gives. */
    static Rule widest(List<Rule> rules) {
        var first = rules.get(0);
        var writing = rules.stream().filter(rule -> !rule.write.isEmpty());
        return new Rule(
                first.tableId,
                Condition.all(),
                null,
                union(rules.stream()
                        .<@Nullable List<Integer>>map(Rule::columnIds)
                        .toList()),
                null,
                first.pinnedOnUpgrade,
                rules.stream().anyMatch(Rule::history),
                rules.stream().flatMap(rule -> rule.write.stream()).distinct().toList(),
                union(writing.<@Nullable List<Integer>>map(Rule::writeColumnIds).toList()),
                null,
                null,
                null);
    }

    /** Null stands for all, in the lists and in the result. */
    private static @Nullable List<Integer> union(List<@Nullable List<Integer>> lists) {
        return lists.stream().anyMatch(Objects::isNull)
                ? null
                : lists.stream()
                        .flatMap(list -> Objects.requireNonNull(list).stream())
                        .distinct()
                        .toList();
    }

    private Stream<Condition> conditions() {
        return Stream.concat(accessConditions(), Stream.ofNullable(subset));
    }

    private Stream<Condition> accessConditions() {
        return Stream.concat(
                Stream.of(where, writeWhere, check).filter(Objects::nonNull),
                Stream.ofNullable(writeWhereByOp).flatMap(byOp -> byOp.values().stream()));
    }
}
