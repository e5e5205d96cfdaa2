package dev.tidemark.feed.search;

import dev.tidemark.log.search.Summary;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rows of a block that may meet a condition. What a summary cannot tell counts as yes. */
record ConditionInSummary(Summary summary, ShapeCondition whole) implements Condition.Visitor<BitSet> {
    @Override
    public BitSet all() {
        return BlockSummary.allRows();
    }

    @Override
    public BitSet input(Condition.Input test) {
        return all();
    }

    @Override
    public BitSet hasClaim(Condition.HasClaim test) {
        return all();
    }

    @Override
    public BitSet in(Condition.In test) {
        return all();
    }

    @Override
    public BitSet equalTo(Condition.Equals test) {
        ValueKind kind = test.column().kind();
        return compare(test, test.column(), sketch -> {
            var held = test.values().stream()
                    .filter(value -> BloomFilter.Kind.WHOLE_VALUES.mayHold(
                            summary.wholeValues(),
                            SummaryValues.item(test.column().id(), value)))
                    .toList();
            return held.isEmpty()
                    ? new BitSet()
                    : sketch.values((least, greatest) -> held.stream()
                            .anyMatch(value -> kind.compare(least, value) <= 0 && kind.compare(value, greatest) <= 0));
        });
    }

    @Override
    public BitSet range(Condition.Range test) {
        return onSide(test, test, true);
    }

    @Override
    public BitSet isNull(Condition.IsNull test) {
        return judge(test, test.columnId(), ColumnSketch::nulls);
    }

    @Override
    public BitSet not(Condition.Not not) {
        if (not.inner() instanceof Condition.Range test) {
            return onSide(not, test, false);
        } else if (not.inner() instanceof Condition.Equals test) {
            return compare(
                    not,
                    test.column(),
                    sketch -> sketch.values((least, greatest) ->
                            !least.equals(greatest) || !test.values().contains(least)));
        }
        return not.inner() instanceof Condition.IsNull test
                ? judge(not, test.columnId(), ConditionInSummary::anyValue)
                : all();
    }

    @Override
    public BitSet and(Condition.And and) {
        BitSet rows = all();
        for (var parts = and.parts().iterator(); parts.hasNext() && !rows.isEmpty(); ) {
            rows.and(parts.next().accept(this));
        }
        return rows;
    }

    @Override
    public BitSet anyOf(Condition.AnyOf anyOf) {
        var rows = new BitSet();
        anyOf.parts().forEach(part -> rows.or(part.accept(this)));
        return rows;
    }

    /** If any value of a bucket lies on one side of a bound, one of its ends does. */
    private BitSet onSide(Condition test, Condition.Range range, boolean admitted) {
        Predicate<String> passes =
                value -> range.bound().admits(range.column().kind().compare(value, range.value())) == admitted;
        return compare(
                test,
                range.column(),
                sketch -> sketch.values(
                        (least, greatest) -> passes.test(least) || (!greatest.equals(least) && passes.test(greatest))));
    }

    /** The sketch has each value as its type of that time spelled it, which a later type may spell otherwise. */
    private BitSet compare(Condition test, RuleColumn tested, Function<ColumnSketch, BitSet> bySketch) {
        return judge(
                test,
                tested.id(),
                sketch -> whole.keepsNormalForms(tested) ? bySketch.apply(sketch) : anyValue(sketch));
    }

    private BitSet judge(Condition test, int columnId, Function<ColumnSketch, BitSet> bySketch) {
        byte[] sketch = summary.sketches().get(columnId);
        if (sketch == null) {
            return whole.holdsWithoutValues(test) ? all() : new BitSet();
        }
        return bySketch.apply(new ColumnSketch(sketch));
    }

    private static BitSet anyValue(ColumnSketch sketch) {
        return sketch.values((least, greatest) -> true);
    }
}
