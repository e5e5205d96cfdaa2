package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of a table's rules for one caller, with the past of their memberships. It gives each row's {@link Sight}. */
public final class TableVisibility {
    /**
     * A change of params. It is treated as if a membership had changed: the former subset holds up to a version, and the
     * new one after it. Replays and sweeps then send the difference with no logic of their own.
     *
     * @param base the client holds its rows as of this version
     * @param lastFormer the base; or the version before, if there is no later commit for the new subset to begin at
     */
    public record Move(List<RowRule> formerRules, long base, long lastFormer) {}

    /** @param former the subset before a move; null if it stays */
    private record Timed(
            Visibility where, Visibility subset, @Nullable Visibility former, int columnList) {
        Stream<Visibility> conditions() {
            return Stream.concat(Stream.of(where), subsets());
        }

        Stream<Visibility> subsets() {
            return former == null ? Stream.of(subset) : Stream.of(subset, former);
        }
    }

    private final List<Timed> rules = new ArrayList<>();
    private final @Nullable Move move;
    private final boolean showsAll;

    public TableVisibility(List<RowRule> bound, @Nullable Move move, Function<Condition, Visibility> withPast) {
        this.move = move;
        for (int i = 0; i < bound.size(); i++) {
            var rule = bound.get(i);
            var former =
                    move == null ? rule.subset() : move.formerRules().get(i).subset();
            rules.add(new Timed(
                    withPast.apply(rule.where()),
                    withPast.apply(rule.subset()),
                    former.equals(rule.subset()) ? null : withPast.apply(former),
                    rule.columnList()));
        }
        showsAll = rules.get(0).former() == null && bound.get(0).shows().equals(Condition.all());
    }

    public Sight of(Shape shape, byte[] row) {
        return of(shape, JsonRow.of(row));
    }

    public Sight before(Entry entry) {
        return showsAll && entry.op() != Op.INSERT ? Sight.ALWAYS : of(entry.shape(), Visibility.rowBefore(entry));
    }

    public Sight after(Entry entry) {
        return showsAll && entry.op() != Op.DELETE ? Sight.ALWAYS : of(entry.shape(), Visibility.rowAfter(entry));
    }

    /** False if an erasure took the entry's key, or a value that a rule tests. */
    public boolean canJudge(Entry entry) {
        return entry.key() != null
                && (entry.erased() == null || conditions().allMatch(condition -> condition.canJudge(entry)));
    }

    /** Whether rows can come, go or get other columns with no entry, after {@code first} and up to {@code last}. */
    public boolean variesWithin(long first, long last) {
        return (move != null && first <= move.lastFormer() && rules.stream().anyMatch(rule -> rule.former() != null))
                || (first < last && conditions().anyMatch(condition -> condition.variesWithin(first, last)));
    }

    /** Whether a row that counts for a membership was written after the version, even to no effect. */
    public boolean isTouchedAfter(long version) {
        return conditions().anyMatch(condition -> condition.isTouchedAfter(version));
    }

    /** Includes each entry of the table whose old or new row is seen at any known version. */
    public Interest interest(int tableId) {
        return new Interest.Either(rules.stream()
                .<Interest>map(rule -> new Interest.Each(List.of(
                        rule.where().interest(tableId),
                        new Interest.Either(rule.subsets()
                                .map(subset -> subset.interest(tableId))
                                .toList()))))
                .toList());
    }

    /** False if no row can have met the rule of that number since the base, as for a role that the user lacks. */
    public boolean mayApply(int rule) {
        return !rules.get(rule).where().ever().equals(Condition.none());
    }

    public List<Timeline> timelines() {
        return conditions().flatMap(condition -> condition.timelines().stream()).toList();
    }

    /** Admits at least the rows that are seen at that version. It reads no other table, and nor does the next. */
    public Condition at(long version) {
        return anyRule(rule -> new Condition.And(
                List.of(rule.where().at(version), rule.subset().at(version))));
    }

    /** Admits at least the rows whose sight varies between a pass's base and its target. */
    public Condition changedWithin(long base, long target) {
        return anyRule(rule -> new Condition.AnyOf(List.of(
                rule.where().changedWithin(base, target, this::everGiven),
                rule.subset().changedWithin(base, target, this::everGiven),
                rule.former() == null
                        ? Condition.none()
                        : new Condition.And(List.of(
                                Conditions.difference(
                                        rule.former().at(base), rule.subset().at(target)),
                                everGiven(Set.of()))))));
    }

    /** Admits at least the rows that are seen at any known version, and leaves these tests out. */
    private Condition everGiven(Set<Condition.In> met) {
        return anyRule(rule -> new Condition.And(List.of(
                rule.where().everGiven(met),
                new Condition.AnyOf(
                        rule.subsets().map(subset -> subset.everGiven(met)).toList()))));
    }

    private Sight of(Shape shape, @Nullable JsonRow row) {
        if (row == null) {
            return Sight.NEVER;
        }
        var byList = new NumberSet[rules.size()];
        Arrays.fill(byList, NumberSet.NONE);
        var taken = NumberSet.NONE;
        for (var rule : rules) {
            var decides = rule.where().versionsOf(shape, row).without(taken);
            taken = taken.or(decides);
            if (!decides.isEmpty()) {
                byList[rule.columnList()] = byList[rule.columnList()].or(shown(rule, decides, shape, row));
            }
        }
        return new Sight(byList);
    }

    private NumberSet shown(Timed rule, NumberSet decides, Shape shape, JsonRow row) {
        var shown = decides.and(rule.subset().versionsOf(shape, row));
        if (move == null) {
            return shown;
        }
        var held = rule.former() == null ? shown : decides.and(rule.former().versionsOf(shape, row));
        return shown.and(NumberSet.from(move.lastFormer() + 1))
                .or(held.contains(move.base()) ? NumberSet.between(0, move.lastFormer()) : NumberSet.NONE);
    }

    private Condition anyRule(Function<Timed, Condition> ofRule) {
        return Conditions.folded(new Condition.AnyOf(rules.stream().map(ofRule).toList()));
    }

    private Stream<Visibility> conditions() {
        return rules.stream().flatMap(Timed::conditions);
    }
}
