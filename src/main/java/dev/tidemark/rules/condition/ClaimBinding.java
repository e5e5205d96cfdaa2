package dev.tidemark.rules.condition;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts a JWT's claims into a condition, and drops the parts that they decide. */
final class ClaimBinding implements Condition.Visitor<Condition> {
    private final Map<String, Object> claims;

    ClaimBinding(Map<String, Object> claims) {
        this.claims = claims;
    }

    @Override
    public Condition all() {
        return Condition.all();
    }

    @Override
    public Condition input(Condition.Input test) {
        return test.param() ? test : valuesFor(test).holding();
    }

    @Override
    public Condition hasClaim(Condition.HasClaim test) {
        Object claim = find(claims, test.name());
        return constant(test.expected().isNull() ? claim == null : has(claim, test.expected()));
    }

    @Override
    public Condition equalTo(Condition.Equals test) {
        return test;
    }

    @Override
    public Condition range(Condition.Range test) {
        return test;
    }

    @Override
    public Condition isNull(Condition.IsNull test) {
        return test;
    }

    @Override
    public Condition.In in(Condition.In test) {
        return test.where(test.membership().where().accept(this));
    }

    @Override
    public Condition not(Condition.Not not) {
        if (not.inner() instanceof Condition.Input test && !test.param()) {
            return valuesFor(test).failing();
        }
        if (not.inner() instanceof Condition.HasClaim test && !test.expected().isNull() && isUnknown(test.name())) {
            return Condition.none();
        }
        if (not.inner() instanceof Condition.In test && !test.column().equals(RuleColumn.ANY_ROW)) {
            return notInAsSqlHasIt(in(test));
        }
        return not.inner().accept(this).negated();
    }

    @Override
    public Condition and(Condition.And and) {
        return Condition.allOf(bound(and));
    }

    @Override
    public Condition anyOf(Condition.AnyOf anyOf) {
        return Condition.anyOf(bound(anyOf));
    }

    /**
     * A membership holds no nulls, so "not among its values" differs from SQL's NOT IN twice: a null in the set keeps
     * every row out, and an empty set admits even a null.
     */
    private static Condition notInAsSqlHasIt(Condition.In test) {
        var set = test.membership();
        var nullMember = Condition.allOf(List.of(set.where(), nullIn(set.column())));
        var noNullMember =
                Condition.In.exists(set.tableId(), set.from(), nullMember).negated();
        var noMember =
                Condition.In.exists(set.tableId(), set.from(), set.where()).negated();
        return Condition.anyOf(List.of(
                Condition.allOf(List.of(test.negated(), noNullMember)),
                Condition.allOf(List.of(nullIn(test.column()), noMember))));
    }

    private static Condition nullIn(RuleColumn column) {
        return new Condition.IsNull(column.id(), column.name());
    }

    private List<Condition> bound(Condition.Junction junction) {
        return junction.parts().stream().map(part -> part.accept(this)).toList();
    }

    private InputValues valuesFor(Condition.Input test) {
        return InputValues.of(test, find(claims, test.name()));
    }

    private boolean isUnknown(String name) {
        Object claim = find(claims, name);
        return claim == null || !InputValues.spread(claim).allMatch(InputValues::isScalar);
    }

    private static boolean has(@Nullable Object claim, JsonNode expected) {
        if (expected.isArray()) {
            return expected.valueStream().anyMatch(each -> has(claim, each));
        }
        var kind = expected.isNumber() ? ValueKind.DECIMAL : ValueKind.TEXT;
        String wanted = kind.ofInput(expected.asText());
        return InputValues.spread(claim)
                .filter(InputValues::isScalar)
                .map(value -> kind.ofInput(value.toString()))
                .filter(Objects::nonNull)
                .anyMatch(value -> value.equals(wanted));
    }

    private static Condition constant(boolean holds) {
        return holds ? Condition.all() : Condition.none();
    }

    /** A dot descends into an object, unless it is part of a name, as in {@code https://example.com/org}. */
    private static @Nullable Object find(Map<?, ?> claims, String name) {
        if (claims.containsKey(name)) {
            return claims.get(name);
        }
        for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            if (claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner) {
                return find(inner, name.substring(dot + 1));
            }
        }
        return null;
    }
}
