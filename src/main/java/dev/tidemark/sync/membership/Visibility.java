package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import jakarta.ws.rs.DELETE;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A condition together with the past of its memberships, which tells the versions at which a row is visible. */
public final class Visibility {
    private final Condition where;
    private final IdentityHashMap<Membership, Timeline> timelines = new IdentityHashMap<>(2);

    Visibility(Condition where, Function<Membership, Timeline> timelineOf) {
        this.where = where;
        membershipTests().forEach(in -> timelines.put(in.membership(), timelineOf.apply(in.membership())));
    }

    Condition where() {
        return where;
    }

    Timeline timeline(Condition.In test) {
        return Objects.requireNonNull(timelines.get(test.membership()));
    }

    public Collection<Timeline> timelines() {
        return timelines.values();
    }

    /** False if an erasure took the entry's key, or a value that the condition tests. */
    public boolean canJudge(Entry entry) {
        return entry.key() != null
                && (entry.erased() == null
                        || entry.erasedColumnIds().stream()
                                .noneMatch(erased -> where.columnIds().anyMatch(erased::equals)));
    }

    /** For an entry of the table that the client gets, which is reloaded if the entry cannot be judged. */
    public void requireJudgeable(Entry entry) {
        if (!canJudge(entry)) {
            throw new ReloadNeeded(entry.tableId());
        }
    }

    /** The versions at which the memberships admit a row with these values, whether or not it had them then. */
    public NumberSet versionsOf(Shape shape, byte @Nullable [] row) {
        if (where instanceof Condition.All) {
            return NumberSet.ALL;
        }
        return row == null ? NumberSet.NONE : versionsOf(where, shape, JsonRow.of(row));
    }

    public NumberSet versionsBefore(Entry entry) {
        return switch (entry.op()) {
            case UPDATE, DELETE ->
                where instanceof Condition.All ? NumberSet.ALL : versionsOf(entry.shape(), entry.before());
            default -> NumberSet.NONE;
        };
    }

    public NumberSet versionsAfter(Entry entry) {
        return switch (entry.op()) {
            case INSERT, UPDATE -> versionsOf(entry.shape(), entry.after());
            default -> NumberSet.NONE;
        };
    }

    /** Whether any membership was gained or lost after {@code first}, up to {@code last}. */
    public boolean variesWithin(long first, long last) {
        return timelines.values().stream()
                .anyMatch(timeline -> !timeline.changedWithin(first, last).isEmpty());
    }

    /** Whether the entry may have changed one of the memberships, or one that those depend on. */
    public boolean isOutdatedBy(Entry entry) {
        return timelines.values().stream()
                .anyMatch(timeline -> (timeline.tableId() == entry.tableId() && timeline.isOutdatedBy(entry))
                        || timeline.members().isOutdatedBy(entry));
    }

    /** Admits every row that is visible at any known version, and reads no other table. */
    public Condition everVisible() {
        return withMemberships(Timeline::values);
    }

    /** Admits the rows that the memberships of that version do, and reads no other table. */
    public Condition visibleAt(long version) {
        return withMemberships(timeline -> timeline.valuesAt(version));
    }

    /** Admits every row whose visibility may have changed after {@code first}, up to {@code last}. */
    public Condition changedWithin(long first, long last) {
        List<Condition> changed = membershipTests().stream()
                .<Condition>map(
                        in -> new Condition.Equals(in.column(), timeline(in).changedWithin(first, last)))
                .toList();
        return new Condition.And(List.of(new Condition.AnyOf(changed), everVisible()));
    }

    boolean hasSameTimelines(Visibility other) {
        return Set.copyOf(timelines()).equals(Set.copyOf(other.timelines()));
    }

    private Condition withMemberships(Function<Timeline, Set<String>> values) {
        return where.mapTests(test ->
                test instanceof Condition.In in ? new Condition.Equals(in.column(), values.apply(timeline(in))) : test);
    }

    private List<Condition.In> membershipTests() {
        return where.tests()
                .filter(Condition.In.class::isInstance)
                .map(Condition.In.class::cast)
                .toList();
    }

    private NumberSet versionsOf(Condition condition, Shape shape, JsonRow row) {
        if (condition instanceof Condition.In in) {
            return timeline(in).versionsOf(in.column().valueIn(shape, row));
        }
        if (condition instanceof Condition.And and) {
            return and.parts().stream()
                    .map(part -> versionsOf(part, shape, row))
                    .reduce(NumberSet.ALL, NumberSet::and);
        }
        if (condition instanceof Condition.AnyOf anyOf) {
            return anyOf.parts().stream()
                    .map(part -> versionsOf(part, shape, row))
                    .reduce(NumberSet.NONE, NumberSet::or);
        }
        return condition.matches(shape, row, (membership, value) -> false) ? NumberSet.ALL : NumberSet.NONE;
    }
}
