package dev.tidemark.rules.condition;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tidemark.catalog.Shape;
import dev.tidemark.value.json.JsonRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Which rows of a table a rule admits. {@link #sql} and {@link #matches} always agree. The tree has no negation, so a
 * null, a missing column or a missing claim can only keep a row out.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "test")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Condition.All.class, name = "all"),
    @JsonSubTypes.Type(value = Condition.Claim.class, name = "claim"),
    @JsonSubTypes.Type(value = Condition.Equals.class, name = "equals"),
    @JsonSubTypes.Type(value = Condition.IsNull.class, name = "null"),
    @JsonSubTypes.Type(value = Condition.In.class, name = "in"),
    @JsonSubTypes.Type(value = Condition.And.class, name = "and"),
    @JsonSubTypes.Type(value = Condition.AnyOf.class, name = "anyOf")
})
public sealed interface Condition {
    /** Whether a row, encoded under that shape, is admitted. The shape may be older than the rule. */
    boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships);

    /** A parenthesised test of the table with that alias. It may be null where it is not true. */
    default SqlText sql(String alias) {
        return ConditionSql.of(this, alias);
    }

    /** This condition with each {@link Claim} replaced by the {@link Equals} of its values. */
    default Condition bind(Map<String, Object> claims) {
        return mapTests(test -> {
            if (test instanceof Claim claim) {
                return new Equals(claim.column(), Claims.values(claims, claim.name(), claim.column()));
            }
            return test instanceof In in
                    ? new In(
                            in.column(),
                            in.membership().with(in.membership().where().bind(claims)))
                    : test;
        });
    }

    /** The tests on this table's own columns, without the ands and ors between them. */
    default Stream<Condition> tests() {
        return Stream.of(this);
    }

    default Condition mapTests(UnaryOperator<Condition> change) {
        return change.apply(this);
    }

    /** The ids of this table's columns that decide whether a row is admitted. */
    default Stream<Integer> columnIds() {
        return tests().flatMap(test -> test instanceof Comparing comparing
                ? Stream.of(comparing.column().id())
                : test instanceof IsNull isNull ? Stream.of(isNull.columnId()) : Stream.empty());
    }

    /** Every membership read at any depth, each after those that it reads itself. */
    default Stream<Membership> memberships() {
        return tests().flatMap(test -> test instanceof In in
                ? Stream.concat(in.membership().where().memberships(), Stream.of(in.membership()))
                : Stream.empty());
    }

    /** A test of one column's value. */
    sealed interface Comparing extends Condition {
        RuleColumn column();
    }

    record All() implements Condition {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return true;
        }
    }

    /** Matches nothing until it is bound. */
    record Claim(RuleColumn column, String name) implements Comparing {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return false;
        }
    }

    /** The column has one of these normal forms. */
    record Equals(RuleColumn column, Set<String> values) implements Comparing {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            String value = column.valueIn(shape, row);
            return value != null && values.contains(value);
        }
    }

    record IsNull(int columnId, String columnName) implements Condition {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            int member = RuleColumn.memberOf(columnId, shape, row);
            return member >= 0 && row.isNull(member);
        }
    }

    record In(RuleColumn column, Membership membership) implements Comparing {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            String value = column.valueIn(shape, row);
            return value != null && memberships.contains(membership, value);
        }
    }

    record And(List<Condition> parts) implements Condition {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return parts.stream().allMatch(part -> part.matches(shape, row, memberships));
        }

        @Override
        public Stream<Condition> tests() {
            return parts.stream().flatMap(Condition::tests);
        }

        @Override
        public Condition mapTests(UnaryOperator<Condition> change) {
            return new And(parts.stream().map(part -> part.mapTests(change)).toList());
        }
    }

    record AnyOf(List<Condition> parts) implements Condition {
        @Override
        public boolean matches(Shape shape, JsonRow row, Membership.Lookup memberships) {
            return parts.stream().anyMatch(part -> part.matches(shape, row, memberships));
        }

        @Override
        public Stream<Condition> tests() {
            return parts.stream().flatMap(Condition::tests);
        }

        @Override
        public Condition mapTests(UnaryOperator<Condition> change) {
            return new AnyOf(parts.stream().map(part -> part.mapTests(change)).toList());
        }
    }
}
