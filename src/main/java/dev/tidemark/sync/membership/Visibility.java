package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import java.util.Collection;
import java.util.IdentityHashMap;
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
        return timelines.values().stream()
                .anyMatch(timeline -> !timeline.changedWithin(first, last).isEmpty());
    }

    /** Whether the entry may have changed one of the memberships, or one that those depend on. */
    boolean isOutdatedBy(Entry entry) {
        return timelines.values().stream()
                .anyMatch(timeline -> (timeline.tableId() == entry.tableId() && timeline.isOutdatedBy(entry))
                        || timeline.members().isOutdatedBy(entry));
    }

    /** Admits every row that meets the condition at any known version, and reads no other table. */
    public Condition ever() {
        return Conditions.folded(withValues(Timeline::values, Timeline::lastingValues));
    }

    /** Admits the rows that the memberships of that version do, and reads no other table. The tree keeps its form. */
    Condition at(long version) {
        return withValues(timeline -> timeline.valuesAt(version), timeline -> timeline.valuesAt(version));
    }

    /** Admits every row for which a membership was gained or lost after {@code first}, up to {@code last}. */
    Condition changedWithin(long first, long last) {
        return new Condition.AnyOf(where.testsOf(Condition.In.class)
                .<Condition>map(
                        in -> new Condition.Equals(in.column(), timeline(in).changedWithin(first, last)))
                .toList());
    }

    boolean hasSameTimelines(Visibility other) {
        return Set.copyOf(timelines()).equals(Set.copyOf(other.timelines()));
    }

    private Timeline timeline(Condition.In test) {
        return Objects.requireNonNull(timelines.get(test.membership()));
    }

    private Condition withValues(Function<Timeline, Set<String>> admitted, Function<Timeline, Set<String>> underNot) {
        return where.mapTests(test -> {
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
