package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes queries of rules' conditions. */
public final class Conditions {
    private Conditions() {}

    public static RowQuery query(Shape shape, List<Column> columns, Condition where) {
        var sql = where.sql(RowFilter.ALIAS);
        return new RowQuery(shape, columns, new RowFilter(sql.text(), sql.params()));
    }

    public static Stream<Column> testedColumns(Shape shape, Condition where) {
        return where.columnIds().flatMap(id -> shape.columnById(id).stream());
    }

    /** The same condition without the tests whose outcome no row can change. */
    static Condition folded(Condition condition) {
        if (condition instanceof Condition.Junction junction) {
            var parts =
                    junction.parts().stream().map(Conditions::folded).distinct().toList();
            return junction instanceof Condition.And ? Condition.allOf(parts) : Condition.anyOf(parts);
        }
        boolean negated = condition instanceof Condition.Not;
        if (!((negated ? condition.negated() : condition) instanceof Condition.Equals equals)) {
            return condition;
        }
        if (equals.column().equals(RuleColumn.ANY_ROW)) {
            return equals.values().isEmpty() == negated ? Condition.all() : Condition.none();
        }
        return equals.values().isEmpty() && !negated ? Condition.none() : condition;
    }

    /**
     * Admits at least the rows that one condition admits and the other does not. The two must differ only in their
     * values. The obvious "one and not the other" would make PostgreSQL read all of both. But a row can only change
     * sides if it does for one of the tests, and an index finds those rows.
     */
    static Condition difference(Condition one, Condition other) {
        var ones = one.tests().toList();
        var others = other.tests().toList();
        return new Condition.AnyOf(IntStream.range(0, ones.size())
                .mapToObj(i -> differenceOfTests(ones.get(i), others.get(i)))
                .toList());
    }

    private static Condition differenceOfTests(Condition one, Condition other) {
        if (one.equals(other)) {
            return Condition.none();
        }
        if (one instanceof Condition.Not && other instanceof Condition.Not) {
            return differenceOfTests(one.negated(), other.negated());
        }
        if (one instanceof Condition.Equals left && other instanceof Condition.Equals right) {
            return new Condition.Equals(
                    left.column(),
                    Stream.concat(left.values().stream(), right.values().stream())
                            .filter(value -> left.values().contains(value)
                                    != right.values().contains(value))
                            .collect(Collectors.toSet()));
        }
        if (one instanceof Condition.Range left && other instanceof Condition.Range right) {
            boolean leftIsWider = left.bound().admits(left.column().kind().compare(right.value(), left.value()));
            return new Condition.And(leftIsWider ? List.of(left, right.negated()) : List.of(right, left.negated()));
        }
        return new Condition.AnyOf(List.of(one, other));
    }
}
