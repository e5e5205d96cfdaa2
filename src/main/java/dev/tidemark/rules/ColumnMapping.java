package dev.tidemark.rules;

import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import java.util.function.UnaryOperator;

/** The same condition, on other columns and memberships. {@link RuleColumn#ANY_ROW} is no column, and stays. */
record ColumnMapping(
        UnaryOperator<RuleColumn> columns,
        UnaryOperator<Condition.IsNull> nullTests,
        UnaryOperator<Membership> memberships)
        implements Condition.Visitor<Condition> {
    RuleColumn column(RuleColumn saved) {
        return saved.equals(RuleColumn.ANY_ROW) ? saved : columns.apply(saved);
    }

    @Override
    public Condition all() {
        return Condition.all();
    }

    @Override
    public Condition input(Condition.Input test) {
        return new Condition.Input(column(test.column()), test.name(), test.bound(), test.param());
    }

    @Override
    public Condition hasClaim(Condition.HasClaim test) {
        return test;
    }

    @Override
    public Condition equalTo(Condition.Equals test) {
        return new Condition.Equals(column(test.column()), test.values());
    }

    @Override
    public Condition range(Condition.Range test) {
        return new Condition.Range(column(test.column()), test.bound(), test.value());
    }

    @Override
    public Condition isNull(Condition.IsNull test) {
        return nullTests.apply(test);
    }

    @Override
    public Condition in(Condition.In test) {
        return new Condition.In(column(test.column()), memberships.apply(test.membership()));
    }

    @Override
    public Condition not(Condition.Not not) {
        return not.inner().accept(this).negated();
    }

    @Override
    public Condition and(Condition.And and) {
        return and.mapTests(test -> test.accept(this));
    }

    @Override
    public Condition anyOf(Condition.AnyOf anyOf) {
        return anyOf.mapTests(test -> test.accept(this));
    }
}
