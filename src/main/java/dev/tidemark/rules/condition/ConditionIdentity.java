package dev.tidemark.rules.condition;

import java.util.List;

/** Spells a condition by ids. Sync tokens hold digests of this text, so respelling a kind reloads its devices. */
final class ConditionIdentity implements Condition.Visitor<String> {
    @Override
    public String all() {
        return "all";
    }

    @Override
    public String input(Condition.Input test) {
        return test.column().id() + " " + test.bound() + (test.param() ? " param " : " claim ") + text(test.name());
    }

    @Override
    public String hasClaim(Condition.HasClaim test) {
        return "claim " + text(test.name()) + test.expected();
    }

    @Override
    public String equalTo(Condition.Equals test) {
        return test.column().id() + "="
                + test.values().stream().sorted().map(ConditionIdentity::text).toList();
    }

    @Override
    public String range(Condition.Range test) {
        return test.column().id() + test.bound().operator() + text(test.value());
    }

    @Override
    public String isNull(Condition.IsNull test) {
        return test.columnId() + " null";
    }

    @Override
    public String in(Condition.In test) {
        var set = test.membership();
        return test.column().id() + " in"
                + List.of(set.tableId(), set.column().id(), set.where().accept(this));
    }

    @Override
    public String not(Condition.Not not) {
        return "not " + not.inner().accept(this);
    }

    @Override
    public String and(Condition.And and) {
        return "and" + sorted(and);
    }

    @Override
    public String anyOf(Condition.AnyOf anyOf) {
        return "or" + sorted(anyOf);
    }

    private List<String> sorted(Condition.Junction junction) {
        return junction.parts().stream().map(part -> part.accept(this)).sorted().toList();
    }

    private static String text(String value) {
        return value.length() + ":" + value;
    }
}
