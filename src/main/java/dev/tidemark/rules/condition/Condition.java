package dev.tidemark.rules.condition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Shape;
import dev.tidemark.value.json.JsonRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table a rule or a search admits. {@link #sql} and {@link #matches} always agree.
 *
 * <p>A negation anywhere in the tree would need SQL's three truth values in every reader. So {@link Not} stands only
 * around a single test, and a null, a missing column or a missing claim can only keep a row out.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "test")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Condition.All.class, name = "all"),
    @JsonSubTypes.Type(value = Condition.Input.class, name = "claim"),
    @JsonSubTypes.Type(value = Condition.HasClaim.class, name = "hasClaim"),
    @JsonSubTypes.Type(value = Condition.Equals.class, name = "equals"),
    @JsonSubTypes.Type(value = Condition.Range.class, name = "range"),
    @JsonSubTypes.Type(value = Condition.IsNull.class, name = "null"),
    @JsonSubTypes.Type(value = Condition.In.class, name = "in"),
    @JsonSubTypes.Type(value = Condition.Not.class, name = "not"),
    @JsonSubTypes.Type(value = Condition.And.class, name = "and"),
    @JsonSubTypes.Type(value = Condition.AnyOf.class, name = "anyOf")
})
public sealed interface Condition {
    /** One method for each kind, so that the compiler names every reader that a new kind has yet to be taught to. */
    interface Visitor<T> {
        T all();

        T input(Input test);

        T hasClaim(HasClaim test);

        T equalTo(Equals test);

        T range(Range test);

        T isNull(IsNull test);

        T in(In test);

        T not(Not not);

        T and(And and);

        T anyOf(AnyOf anyOf);
    }

    static Condition all() {
        return new All();
    }

    static Condition none() {
        return new AnyOf(List.of());
    }

    /** An {@link And} without the parts that decide nothing. */
    static Condition allOf(List<Condition> parts) {
        var left = parts.stream().filter(part -> !part.equals(all())).toList();
        if (left.contains(none())) {
            return none();
        }
        return left.isEmpty() ? all() : left.size() == 1 ? left.get(0) : new And(left);
    }

    /** An {@link AnyOf} without the parts that decide nothing. */
    static Condition anyOf(List<Condition> parts) {
        var left = parts.stream().filter(part -> !part.equals(none())).toList();
        return left.contains(all()) ? all() : left.size() == 1 ? left.get(0) : new AnyOf(left);
    }

    <T> T accept(Visitor<T> visitor);

    /** Whether SQL would find this true of a row, encoded under that shape. The shape may be older than the rule. */
    boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships);

    /** What SQL's NOT gives: a row for which this is unknown meets neither. */
    Condition negated();

    /** The ids of this table's columns that decide whether a row is admitted. */
    Stream<Integer> columnIds();

    /** For a condition that reads no other table. */
    default boolean matches(Shape shape, JsonRow row) {
        return matches(shape, row, (membership, value) -> {
            throw new IllegalStateException("The condition reads a membership.");
        });
    }

    /** A parenthesised test of the table with that alias. It may be null where it is not true. */
    default SqlText sql(String alias) {
        return ConditionSql.of(this, alias);
    }

    /** A text that renames and the order of parts leave alone, and that is the same on every replica. */
    default String identity() {
        return accept(new ConditionIdentity());
    }

    /** This condition for one user. Params stay open. */
    default Condition bind(Map<String, Object> claims) {
        return accept(new ClaimBinding(claims));
    }

    /** Replaces each test of a param, in memberships too, by one test of its value. The tree keeps its form. */
    default Condition bindParams(Params params) {
        return params.bind(this);
    }

    /** The tests without the ands and ors between them. A {@link Not} counts as one test. */
    default Stream<Condition> tests() {
        return Stream.of(this);
    }

    default Condition mapTests(UnaryOperator<Condition> change) {
        return change.apply(this);
    }

    /** The tests of one kind, negated or not. */
    default <T extends Test> Stream<T> testsOf(Class<T> kind) {
        return tests().map(test -> test instanceof Not not ? not.inner() : test)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** Every membership read at any depth, each after those that it reads itself. */
    default Stream<Membership> memberships() {
        return testsOf(In.class)
                .flatMap(in -> Stream.concat(in.membership().where().memberships(), Stream.of(in.membership())));
    }

    /** What a {@link Not} can stand around. */
    sealed interface Test extends Condition {
        /** Whether SQL would find this false of the row, and not merely unknown. */
        boolean fails(Shape shape, JsonRow row, Membership.Lookup memberships);

        @Override
        default Condition negated() {
            return new Not(this);
        }
    }

    /** A test of one column's value, which is unknown where that is null. */
    sealed interface Comparing extends Test {
        RuleColumn column();

        /** Takes the value in its normal form. */
        boolean admits(String value, Membership.Lookup memberships);

        @Override
        default boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            String value = column().valueIn(shape, row);
            return value != null && admits(value, memberships);
        }

        @Override
        default boolean fails(Shape shape, JsonRow row, Membership.Lookup memberships) {
            String value = column().valueIn(shape, row);
            return value != null && !admits(value, memberships);
        }

        @Override
        default Stream<Integer> columnIds() {
            return column().equals(RuleColumn.ANY_ROW) ? Stream.empty() : Stream.of(column().id());
        }
    }

    /** A test that needs something from the request, and is unknown until it has been bound. */
    sealed interface Unbound extends Test {
        @Override
        default boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return false;
        }

        @Override
        default boolean fails(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return false;
        }
    }

    sealed interface Junction extends Condition {
        List<Condition> parts();

        @Override
        default Stream<Condition> tests() {
            return parts().stream().flatMap(Condition::tests);
        }

        @Override
        default Stream<Integer> columnIds() {
            return parts().stream().flatMap(Condition::columnIds);
        }
    }

    record All() implements Condition {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.all();
        }

        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return true;
        }

        @Override
        public Condition negated() {
            return none();
        }

        @Override
        public Stream<Integer> columnIds() {
            return Stream.empty();
        }
    }

    /**
     * Compares a column with a claim or a param.
     *
     * @param bound null for equality
     */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    record Input(RuleColumn column, String name, @Nullable Bound bound, boolean param) implements Unbound {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.input(this);
        }

        @Override
        public Stream<Integer> columnIds() {
            return Stream.of(column.id());
        }
    }

    /** The user's claim has this value, or one in this list. A JSON null asks that it be missing. */
    record HasClaim(String name, JsonNode expected) implements Unbound {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.hasClaim(this);
        }

        @Override
        public Stream<Integer> columnIds() {
            return Stream.empty();
        }
    }

    /** The column has one of these normal forms. */
    record Equals(RuleColumn column, Set<String> values) implements Comparing {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.equalTo(this);
        }

        @Override
        public boolean admits(String value, Membership.Lookup memberships) {
            return values.contains(value);
        }
    }

    /** The column lies on one side of this normal form. */
    record Range(RuleColumn column, Bound bound, String value) implements Comparing {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.range(this);
        }

        @Override
        public boolean admits(String stored, Membership.Lookup memberships) {
            return bound.admits(column.kind().compare(stored, value));
        }
    }

    record IsNull(int columnId, String columnName) implements Test {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.isNull(this);
        }

        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            int member = RuleColumn.memberOf(columnId, shape, row);
            return member >= 0 && row.isNull(member);
        }

        @Override
        public boolean fails(Shape shape, JsonRow row, Membership.Lookup memberships) {
            int member = RuleColumn.memberOf(columnId, shape, row);
            return member >= 0 && !row.isNull(member);
        }

        @Override
        public Stream<Integer> columnIds() {
            return Stream.of(columnId);
        }
    }

    /** The column's value is in a set. With {@link RuleColumn#ANY_ROW} on both sides, the set's table has such a row. */
    record In(RuleColumn column, Membership membership) implements Comparing {
        static In exists(int tableId, String from, Condition where) {
            return new In(RuleColumn.ANY_ROW, new Membership(tableId, from, RuleColumn.ANY_ROW, where));
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.in(this);
        }

        @Override
        public boolean admits(String value, Membership.Lookup memberships) {
            return memberships.contains(membership, value);
        }

        In where(Condition other) {
            return new In(column, membership.with(other));
        }
    }

    record Not(Test inner) implements Condition {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.not(this);
        }

        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return inner.fails(shape, row, memberships);
        }

        @Override
        public Condition negated() {
            return inner;
        }

        @Override
        public Stream<Integer> columnIds() {
            return inner.columnIds();
        }
    }

    record And(List<Condition> parts) implements Junction {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.and(this);
        }

        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return parts.stream().allMatch(part -> part.matches(shape, row, memberships));
        }

        @Override
        public Condition negated() {
            return new AnyOf(parts.stream().map(Condition::negated).toList());
        }

        @Override
        public Condition mapTests(UnaryOperator<Condition> change) {
            return new And(parts.stream().map(part -> part.mapTests(change)).toList());
        }
    }

    record AnyOf(List<Condition> parts) implements Junction {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.anyOf(this);
        }

        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return parts.stream().anyMatch(part -> part.matches(shape, row, memberships));
        }

        @Override
        public Condition negated() {
            return allOf(parts.stream().map(Condition::negated).toList());
        }

        @Override
        public Condition mapTests(UnaryOperator<Condition> change) {
            return new AnyOf(parts.stream().map(part -> part.mapTests(change)).toList());
        }
    }
}
