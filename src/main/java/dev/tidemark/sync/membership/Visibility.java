package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.sync.source.GrowingMap;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.value.json.JsonRow;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A condition together with the past of its memberships, which tells the versions at which a row meets it. */
public final class Visibility {
    /** Stands for a row whose values are not logged. A condition on the user alone can still admit it. */
    private static final JsonRow NO_VALUES = JsonRow.of(new byte[] {'{', '}'});

    private final Condition where;
    private final IdentityHashMap<Membership, Timeline> timelines = new IdentityHashMap<>(2);

    Visibility(Condition where, Function<Membership, Timeline> timelineOf) {
        this.where = where;
        where.testsOf(Condition.In.class)
                .forEach(in -> timelines.put(in.membership(), timelineOf.apply(in.membership())));
    }

    /** The entry's old row, or null if there was none. */
    static @Nullable JsonRow rowBefore(Entry entry) {
        return entry.op() == Op.UPDATE || entry.op() == Op.DELETE ? rowOf(entry.before()) : null;
    }

    static @Nullable JsonRow rowAfter(Entry entry) {
        return entry.op() == Op.UPDATE || entry.op() == Op.INSERT ? rowOf(entry.after()) : null;
    }

    Condition where() {
        return where;
    }

    public Collection<Timeline> timelines() {
        return timelines.values();
    }

    /** False if an erasure took the entry's key, or a value that the condition tests. */
    boolean canJudge(Entry entry) {
        return entry.key() != null
                && (entry.erased() == null || where.columnIds().noneMatch(entry.erasedColumnIds()::contains));
    }

    /** The versions at which the memberships admit a row with these values, whether or not it had them then. */
    NumberSet versionsOf(Shape shape, @Nullable JsonRow row) {
        return row == null ? NumberSet.NONE : versionsOf(where, shape, row);
    }

    /** Whether any membership was gained or lost after {@code first}, up to {@code last}. */
    boolean variesWithin(long first, long last) {
        return timelines.values().stream().anyMatch(timeline -> timeline.variesWithin(first, last));
    }

    /** Whether a row was written after the version that counts for a membership, or for one that those depend on. */
    boolean isTouchedAfter(long version) {
        return timelines.values().stream()
                .anyMatch(timeline ->
                        timeline.isTouchedAfter(version) || timeline.members().isTouchedAfter(version));
    }

    /** Includes each entry of that table whose old or new row meets the condition at any known version. */
    public Interest interest(int tableId) {
        return interest(tableId, where);
    }

    /** Admits every row that meets the condition at any known version, and reads no other table. */
    Condition ever() {
        return everGiven(Set.of());
    }

    /** The same without these tests, which spares a query the values that they stand for. */
    Condition everGiven(Set<Condition.In> met) {
        var rest = where.mapTests(test ->
                met.contains(test instanceof Condition.Not not ? not.inner() : test) ? Condition.all() : test);
        return Conditions.folded(
                withValues(rest, timeline -> Set.copyOf(timeline.values().keys()), Timeline::lastingValues));
    }

    /** Admits the rows that the memberships of that version do, and reads no other table. The tree keeps its form. */
    Condition at(long version) {
        return withValues(where, timeline -> timeline.valuesAt(version), timeline -> timeline.valuesAt(version));
    }

    /**
     * Admits every row that is ever seen, and for which a membership was gained or lost after {@code first}, up to
     * {@code last}.
     *
     * @param everGiven like {@link #everGiven}, for all that decides whether the row is seen
     */
    Condition changedWithin(long first, long last, Function<Set<Condition.In>, Condition> everGiven) {
        return Condition.anyOf(where.testsOf(Condition.In.class)
                .filter(in -> timeline(in).variesWithin(first, last))
                .map(in -> Conditions.folded(Condition.allOf(List.of(
                        new Condition.Equals(in.column(), timeline(in).changedWithin(first, last)),
                        everGiven.apply(Set.of(in))))))
                .toList());
    }

    private Interest interest(int tableId, Condition condition) {
        if (condition instanceof Condition.Junction junction) {
            var parts = junction.parts().stream()
                    .map(part -> interest(tableId, part))
                    .toList();
            return junction instanceof Condition.And ? new Interest.Each(parts) : new Interest.Either(parts);
        }
        if (condition instanceof Condition.Equals equals) {
            return interest(tableId, equals.column(), GrowingMap.ofKeys(equals.values()));
        }
        if (condition instanceof Condition.In in) {
            return interest(tableId, in.column(), timeline(in).values());
        }
        return condition instanceof Condition.IsNull test
                ? new Interest.Topic(TopicColumn.of(tableId, test), GrowingMap.ofKeys(Set.of(TopicColumn.IS_NULL)))
                : Interest.everyRow();
    }

    private static Interest interest(int tableId, RuleColumn column, GrowingMap<?> values) {
        if (values.size() == 0) {
            return Interest.noRow();
        }
        return column.equals(RuleColumn.ANY_ROW)
                ? Interest.everyRow()
                : new Interest.Topic(TopicColumn.of(tableId, column), values);
    }

    private Timeline timeline(Condition.In test) {
        return Objects.requireNonNull(timelines.get(test.membership()));
    }

    private Condition withValues(
            Condition condition, Function<Timeline, Set<String>> admitted, Function<Timeline, Set<String>> underNot) {
        return condition.mapTests(test -> {
            if (test instanceof Condition.Not not && not.inner() instanceof Condition.In in) {
                return new Condition.Equals(in.column(), underNot.apply(timeline(in))).negated();
            }
            return test instanceof Condition.In in
                    ? new Condition.Equals(in.column(), admitted.apply(timeline(in)))
                    : test;
        });
    }

    private NumberSet versionsOf(Condition condition, Shape shape, JsonRow row) {
        if (condition instanceof Condition.In in) {
            return timeline(in).versionsOf(in.column().valueIn(shape, row));
        }
        if (condition instanceof Condition.Not not && not.inner() instanceof Condition.In in) {
            String value = in.column().valueIn(shape, row);
            return value == null
                    ? NumberSet.NONE
                    : NumberSet.ALL.without(timeline(in).versionsOf(value));
        }
        if (condition instanceof Condition.Junction junction) {
            var parts = junction.parts().stream().map(part -> versionsOf(part, shape, row));
            return junction instanceof Condition.And
                    ? parts.reduce(NumberSet.ALL, NumberSet::and)
                    : parts.reduce(NumberSet.NONE, NumberSet::or);
        }
        return condition.matches(shape, row) ? NumberSet.ALL : NumberSet.NONE;
    }

    private static JsonRow rowOf(byte @Nullable [] image) {
        return image == null ? NO_VALUES : JsonRow.of(image);
    }
}
