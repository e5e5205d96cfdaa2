package dev.tidemark.rules.condition;

import dev.tidemark.db.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes a condition as SQL that leaves its columns bare, so that their indexes apply. */
final class ConditionSql {
    /** Qualified, or an operator that somebody created for varchar or a domain would be the better match. */
    private static final String EQUALS = " operator(pg_catalog.=) ";

    private final List<Object> params = new ArrayList<>();

    private ConditionSql() {}

    static SqlText of(Condition condition, String alias) {
        var writer = new ConditionSql();
        return new SqlText(writer.write(condition, alias, false), writer.params);
    }

    private String write(Condition condition, String alias, boolean insideOr) {
        if (condition instanceof Condition.And and) {
            return join(and.parts(), " and ", alias, insideOr);
        }
        if (condition instanceof Condition.AnyOf anyOf) {
            return join(anyOf.parts(), " or ", alias, true);
        }
        if (condition instanceof Condition.Equals equals && !equals.values().isEmpty()) {
            return "(" + equals.column().sql(alias) + EQUALS + values(equals) + ")";
        }
        if (condition instanceof Condition.IsNull isNull) {
            return "(" + alias + "." + Identifier.quote(isNull.columnName()) + " is null)";
        }
        if (condition instanceof Condition.In in) {
            // Under an OR the planner cannot turn a subquery into a join, but can look up an array in an index.
            String members = members(in.membership(), alias + "m");
            return "(" + in.column().sql(alias) + EQUALS + "any (" + (insideOr ? "array(" + members + ")" : members)
                    + "))";
        }
        return condition instanceof Condition.All ? "(true)" : "(false)";
    }

    private String join(List<Condition> parts, String operator, String alias, boolean insideOr) {
        var joined = new StringJoiner(operator, "(", ")");
        parts.forEach(part -> joined.add(write(part, alias, insideOr)));
        return joined.toString();
    }

    /** One value is written as one, so that an index on the column and the key also gives the key's order. */
    private String values(Condition.Equals equals) {
        String type = equals.column().comparison().sqlType();
        if (equals.values().size() == 1) {
            params.add(equals.values().iterator().next());
            return "?::" + type;
        }
        params.add(equals.values().toArray(String[]::new));
        return "any (?::" + type + "[])";
    }

    private String members(Membership membership, String alias) {
        return "select " + membership.column().sql(alias) + " from " + membership.from() + " " + alias + " where "
                + write(membership.where(), alias, false);
    }
}
