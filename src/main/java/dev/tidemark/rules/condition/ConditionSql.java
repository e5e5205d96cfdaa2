package dev.tidemark.rules.condition;

import dev.tidemark.db.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes a condition as SQL that leaves its columns bare, so that their indexes apply. */
final class ConditionSql implements Condition.Visitor<String> {
    private static final String FALSE = "(false)";

    private final List<Object> params;
    private final String alias;
    private final boolean insideOr;

    private ConditionSql(List<Object> params, String alias, boolean insideOr) {
        this.params = params;
        this.alias = alias;
        this.insideOr = insideOr;
    }

    static SqlText of(Condition condition, String alias) {
        var params = new ArrayList<Object>();
        return new SqlText(condition.accept(new ConditionSql(params, alias, false)), params);
    }

    @Override
    public String all() {
        return "(true)";
    }

    @Override
    public String input(Condition.Input test) {
        return FALSE;
    }

    @Override
    public String hasClaim(Condition.HasClaim test) {
        return FALSE;
    }

    /** One value is written as one, so that an index on the column and the key also gives the key's order. */
    @Override
    public String equalTo(Condition.Equals test) {
        var kind = test.column().kind();
        var values = test.values().stream().map(kind::sqlText).toArray(String[]::new);
        if (values.length == 0) {
            return FALSE;
        }
        params.add(values.length == 1 ? values[0] : values);
        String value = values.length == 1 ? "?::" + kind.sqlType() : "any (?::" + kind.sqlType() + "[])";
        return "(" + test.column().sql(alias) + operator("=") + value + ")";
    }

    @Override
    public String range(Condition.Range test) {
        var kind = test.column().kind();
        params.add(kind.sqlText(test.value()));
        return "(" + test.column().sql(alias) + (kind.isText() ? " collate pg_catalog.\"C\"" : "")
                + operator(test.bound().operator()) + "?::" + kind.sqlType() + ")";
    }

    @Override
    public String isNull(Condition.IsNull test) {
        return "(" + alias + "." + Identifier.quote(test.columnName()) + " is null)";
    }

    @Override
    public String in(Condition.In test) {
        if (test.column().equals(RuleColumn.ANY_ROW)) {
            return "(exists (" + members(test.membership()) + "))";
        }
        // Under an OR the planner cannot turn a subquery into a join, but can look up an array in an index.
        String members = members(test.membership());
        return "(" + test.column().sql(alias) + operator("=") + "any ("
                + (insideOr ? "array(" + members + ")" : members) + "))";
    }

    /** A bare NOT would admit a null where the set is empty, and nothing where the set holds a null. */
    @Override
    public String not(Condition.Not not) {
        if (not.inner() instanceof Condition.Unbound) {
            return FALSE;
        }
        String test = not.inner().accept(new ConditionSql(params, alias, false));
        if (not.inner() instanceof Condition.Comparing set && !(set instanceof Condition.Range)) {
            return "(" + set.column().sql(alias) + " is not null and " + test + " is not true)";
        }
        return "(not " + test + ")";
    }

    @Override
    public String and(Condition.And and) {
        return join(and.parts(), " and ", all());
    }

    @Override
    public String anyOf(Condition.AnyOf anyOf) {
        return new ConditionSql(params, alias, true).join(anyOf.parts(), " or ", FALSE);
    }

    private String join(List<Condition> parts, String operator, String ifEmpty) {
        var joined = new StringJoiner(operator, "(", ")").setEmptyValue(ifEmpty);
        parts.forEach(part -> joined.add(part.accept(this)));
        return joined.toString();
    }

    private String members(Membership membership) {
        String inner = alias + "m";
        return "select " + membership.column().sql(inner) + " from " + membership.from() + " " + inner + " where "
                + membership.where().accept(new ConditionSql(params, inner, false));
    }

    /** Qualified, or an operator that somebody created for varchar or a domain would be the better match. */
    private static String operator(String symbol) {
        return " operator(pg_catalog." + symbol + ") ";
    }
}
