package dev.tidemark.rules.condition;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** How far a condition, before claims are bound, narrows a table's changes by their values, and by which columns. */
public record Narrowing(int tableId, Degree degree, Set<TopicColumn> columns) {
    /** From best to worst. */
    public enum Degree {
        /** To values that differ between users or devices. */
        PERSONAL,
        CONSTANT,
        /** It keeps rows out, but not by their values alone, so every change must be read. */
        NONE,
        /** It asks nothing of the rows, so reading every change wastes nothing. */
        NEEDLESS
    }

    public static Narrowing of(int tableId, Condition condition) {
        if (condition.columnIds().findAny().isEmpty()) {
            return new Narrowing(tableId, Degree.NEEDLESS, Set.of());
        }
        if (condition instanceof Condition.Junction junction) {
            var parts = junction.parts().stream()
                    .map(part -> of(tableId, part))
                    .filter(part -> part.degree != Degree.NEEDLESS)
                    .toList();
            return junction instanceof Condition.And ? ofAll(tableId, parts) : ofAny(tableId, parts);
        }
        if (condition instanceof Condition.Input input && input.bound() == null) {
            return new Narrowing(tableId, Degree.PERSONAL, Set.of(TopicColumn.of(tableId, input.column())));
        }
        if (condition instanceof Condition.In in) {
            return new Narrowing(tableId, Degree.PERSONAL, Set.of(TopicColumn.of(tableId, in.column())));
        }
        if (condition instanceof Condition.Equals equals) {
            return new Narrowing(tableId, Degree.CONSTANT, Set.of(TopicColumn.of(tableId, equals.column())));
        }
        return condition instanceof Condition.IsNull test
                ? new Narrowing(tableId, Degree.CONSTANT, Set.of(TopicColumn.of(tableId, test)))
                : new Narrowing(tableId, Degree.NONE, Set.of());
    }

    /** One part is enough. Beside an owner, a column such as "deleted" would be indexed in vain. */
    private static Narrowing ofAll(int tableId, List<Narrowing> parts) {
        var best = best(parts);
        return new Narrowing(tableId, best, columnsOf(parts, part -> best != Degree.PERSONAL || part.degree == best));
    }

    /** Every part must narrow. The others' columns still serve the users whose claims rule out one that does not. */
    private static Narrowing ofAny(int tableId, List<Narrowing> parts) {
        boolean narrows = parts.stream().noneMatch(part -> part.degree == Degree.NONE);
        return new Narrowing(tableId, narrows ? best(parts) : Degree.NONE, columnsOf(parts, part -> true));
    }

    private static Degree best(List<Narrowing> parts) {
        return parts.stream()
                .map(Narrowing::degree)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static Set<TopicColumn> columnsOf(List<Narrowing> parts, Predicate<Narrowing> counts) {
        return parts.stream()
                .filter(counts)
                .flatMap(part -> part.columns.stream())
                .collect(Collectors.toSet());
    }
}
