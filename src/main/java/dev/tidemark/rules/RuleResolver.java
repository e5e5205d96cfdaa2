package dev.tidemark.rules;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds stored rules against the present catalog. Where a rule can no longer mean what it meant, it closes the table. */
public final class RuleResolver {
    private final Catalog catalog;
    private final Set<List<String>> looselyCollated;

    private RuleResolver(Catalog catalog, Set<List<String>> looselyCollated) {
        this.catalog = catalog;
        this.looselyCollated = looselyCollated;
    }

    public static RuleResolver of(Connection connection, Catalog catalog) throws SQLException {
        return new RuleResolver(catalog, ColumnFactStore.looselyCollated(connection));
    }

    public SyncCollection resolve(StoredCollection stored) {
        var rules = stored.readRules();
        var open = new ArrayList<TableRule>();
        var closed = new HashMap<Integer, String>();
        for (Rule rule : rules) {
            try {
                open.add(new TableRule(live(rule.tableId()).requireKey(), resolve(rule)));
            } catch (ApiException broken) {
                closed.put(rule.tableId(), broken.problem().detail());
            }
        }
        var tableIds = rules.stream().map(Rule::tableId).toList();
        return new SyncCollection(stored.id, stored.name, tableIds, List.copyOf(open), Map.copyOf(closed));
    }

    /** The rule under today's names. Throws a conflict that says why, if it does not hold. */
    public Rule resolve(Rule rule) {
        var table = live(rule.tableId());
        return rule.mapConditions(condition -> resolve(condition, table));
    }

    private Condition resolve(Condition condition, Table table) {
        return condition.mapTests(test -> {
            if (test instanceof Condition.Claim claim) {
                return new Condition.Claim(compared(claim.column(), table), claim.name());
            }
            if (test instanceof Condition.Equals equals) {
                return new Condition.Equals(compared(equals.column(), table), equals.values());
            }
            if (test instanceof Condition.IsNull isNull) {
                return nullTest(isNull, table);
            }
            if (test instanceof Condition.In in) {
                return new Condition.In(compared(in.column(), table), resolve(in.membership()));
            }
            return test;
        });
    }

    private Membership resolve(Membership set) {
        var table = live(set.tableId()).requireKey();
        return new Membership(
                table.id(), table.shape().fromSql(), compared(set.column(), table), resolve(set.where(), table));
    }

    private Table live(int tableId) {
        var table = catalog.byId(tableId).orElseThrow(() -> broken("A table of the rule is not tracked.", "Track it"));
        if (!table.isLive()) {
            throw broken(table.name() + " is " + table.status().name().toLowerCase(Locale.ROOT) + ".", "Track it");
        }
        return table;
    }

    private static Condition nullTest(Condition.IsNull test, Table table) {
        var column = captured(test.columnId(), test.columnName(), table);
        if (Set.of("json", "composite").contains(column.form().path("kind").asText())) {
            throw broken(
                    describe(column.name(), table) + " is " + column.type() + ", which has two kinds of null.",
                    "Test another column");
        }
        return new Condition.IsNull(column.id(), column.name());
    }

    private RuleColumn compared(RuleColumn saved, Table table) {
        var column = captured(saved.id(), saved.name(), table);
        boolean comparesAlike =
                column.type().equals(saved.type()) || ValueKind.of(column).equals(Optional.of(saved.comparison()));
        if (!comparesAlike) {
            throw broken(
                    describe(column.name(), table) + " changed from " + saved.type() + " to " + column.type() + ".",
                    "Check that the rule still fits");
        }
        if (looselyCollated.contains(List.of(table.name().schema(), table.name().name(), column.name()))) {
            throw broken(describe(column.name(), table) + " has a nondeterministic collation.", "Test another column");
        }
        return new RuleColumn(column.id(), column.name(), column.type(), saved.comparison());
    }

    private static Column captured(int columnId, String savedName, Table table) {
        var column = table.shape()
                .columnById(columnId)
                .orElseThrow(() -> broken(describe(savedName, table) + " was dropped.", "Test another column"));
        if (!column.captured() || table.shape().capture() != CaptureMode.ROWS) {
            throw broken(
                    "The values of " + describe(column.name(), table) + " are not captured, and a rule needs them.",
                    "Track the table with \"capture\": \"rows\" and with that column");
        }
        return column;
    }

    public static String describe(String column, Table table) {
        return table.name() + "." + Identifier.display(column);
    }

    private static ApiException broken(String what, String remedy) {
        return new ApiException(ErrorCode.CONFLICT, what, remedy + ", then save the collection.");
    }
}
