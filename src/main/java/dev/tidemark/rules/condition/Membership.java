package dev.tidemark.rules.condition;

import java.util.List;
import java.util.Set;

/**
 * The set of one column's values over the rows of a table that meet a condition. Equal memberships are the same set, so
 * a bound one serves as a map key.
 *
 * @param from the table as a FROM item
 */
public record Membership(int tableId, String from, RuleColumn column, Condition where) {
    /** Answers for the sets as they stood at some moment. */
    @FunctionalInterface
    public interface Lookup {
        /** Takes the value in its normal form. */
        boolean contains(Membership membership, String value);
    }

    /** A query for the set as it is now. Pass each result through {@link ValueKind#ofStored}. */
    public SqlText valuesSql() {
        return valuesSql(where);
    }

    /** Like {@link #valuesSql()}, for only these values. */
    public SqlText valuesSql(Set<String> among) {
        return valuesSql(new Condition.And(List.of(where, new Condition.Equals(column, among))));
    }

    Membership with(Condition other) {
        return new Membership(tableId, from, column, other);
    }

    private SqlText valuesSql(Condition condition) {
        var test = condition.sql("m");
        String value = column.sql("m");
        String query = column.equals(RuleColumn.ANY_ROW)
                ? "select 'true' from %s m where %s limit 1".formatted(from, test.text())
                : "select distinct pg_catalog.concat(%s) from %s m where %s is not null and %s"
                        .formatted(value, from, value, test.text());
        return new SqlText(query, test.params());
    }
}
