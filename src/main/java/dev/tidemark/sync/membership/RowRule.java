package dev.tidemark.sync.membership;

import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Params;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one of a table's rules says about reading, for one caller.
 *
 * @param columnList the number of the list of columns that it shows
 */
public record RowRule(Condition where, Condition subset, int columnList) {
    public RowRule with(Params params) {
        return new RowRule(where, subset.bindParams(params), columnList);
    }

    /** The rows that it shows, if no earlier rule takes them. */
    public Condition shows() {
        return Condition.allOf(List.of(where, subset));
    }

    public Stream<Integer> testedColumnIds() {
        return Stream.concat(where.columnIds(), subset.columnIds());
    }
}
