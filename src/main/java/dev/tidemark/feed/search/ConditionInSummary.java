package dev.tidemark.feed.search;

import dev.tidemark.catalog.Column;
import dev.tidemark.log.search.Summary;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import dev.tidemark.value.json.JsonRow;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Whether a block of entries may hold a row that meets a condition. What a summary cannot tell counts as yes. */
record ConditionInSummary(Summary summary) implements Condition.Visitor<Boolean> {
    private static final JsonRow NO_COLUMNS = JsonRow.of(new byte[] {'{', '}'});

    @Override
    public Boolean all() {
        return true;
    }

    @Override
    public Boolean input(Condition.Input test) {
        return true;
    }

    @Override
    public Boolean hasClaim(Condition.HasClaim test) {
        return true;
    }

    @Override
    public Boolean in(Condition.In test) {
        return true;
    }

    @Override
    public Boolean equalTo(Condition.Equals test) {
        return judge(
                test, test.column(), column -> test.values().stream().anyMatch(value -> mayHold(column.id(), value)));
    }

    @Override
    public Boolean range(Condition.Range test) {
        return judge(test, test.column(), column -> mayReach(column, test, test.bound()::admits));
    }

    @Override
    public Boolean isNull(Condition.IsNull test) {
        return mayHold(test.columnId(), SummaryValues.NULL) || test.matches(summary.shape(), NO_COLUMNS);
    }

    @Override
    public Boolean not(Condition.Not not) {
        return !(not.inner() instanceof Condition.Range test)
                || judge(
                        not,
                        test.column(),
                        column -> mayReach(column, test, order -> !test.bound().admits(order)));
    }

    @Override
    public Boolean and(Condition.And and) {
        return and.parts().stream().allMatch(part -> part.accept(this));
    }

    @Override
    public Boolean anyOf(Condition.AnyOf anyOf) {
        return anyOf.parts().stream().anyMatch(part -> part.accept(this));
    }

    /** The summary has each value as its type of that time spelled it, which a later type may spell otherwise. */
    private boolean judge(Condition test, RuleColumn tested, Predicate<Column> bySummary) {
        Column then =
                summary.shape().columnById(tested.id()).filter(Column::captured).orElse(null);
        if (then == null) {
            return test.matches(summary.shape(), NO_COLUMNS);
        }
        ValueKind kind = tested.kind();
        boolean spelledAlike = SummaryValues.kindOf(then) == kind
                && (then.type().equals(tested.type()) || kind == ValueKind.INTEGER || kind == ValueKind.TEXT);
        return !spelledAlike || bySummary.test(then);
    }

    private boolean mayHold(int columnId, String value) {
        return BloomFilter.Kind.WHOLE_VALUES.mayHold(summary.wholeValues(), SummaryValues.item(columnId, value));
    }

    private boolean mayReach(Column column, Condition.Range test, IntPredicate admitsOrder) {
        ValueKind kind = test.column().kind();
        if (!SummaryValues.hasBounds(kind)) {
            return true;
        }
        double[] bounds = BlockSummary.boundsOf(summary, column);
        double limit = SummaryValues.magnitude(kind, test.value());
        // Magnitudes are rounded, so only one that is plainly on the wrong side rules a value out.
        return !(bounds[0] > bounds[1])
                && Arrays.stream(bounds)
                        .anyMatch(bound ->
                                bound < limit ? admitsOrder.test(-1) : !(bound > limit) || admitsOrder.test(1));
    }
}
