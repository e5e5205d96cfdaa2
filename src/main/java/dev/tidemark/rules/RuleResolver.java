package dev.tidemark.rules;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.DatabaseException;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Holds stored rules against the present catalog. Where a rule can no longer mean what it meant, it closes the table. */
public final class RuleResolver {
    private final Connection connection;
    private final Catalog catalog;
    private final Set<List<String>> looselyCollated;

    public RuleResolver(Connection connection, Catalog catalog) throws SQLException {
        this.connection = connection;
        this.catalog = catalog;
        looselyCollated = ColumnFactStore.looselyCollated(connection);
    }

    public SyncCollection resolve(StoredCollection stored) {
        var byTable = stored.readRules(connection, catalog).stream()
                .collect(Collectors.groupingBy(Rule::tableId, LinkedHashMap::new, Collectors.toList()));
        var open = new ArrayList<RuledTable>();
        var closed = new HashMap<Integer, String>();
        // One broken rule closes its whole table. Otherwise its rows would fall to a later rule, which may show more.
        byTable.forEach((tableId, rules) -> {
            try {
                open.add(RuledTable.of(
                        live(tableId).requireKey(),
                        rules.stream().map(this::resolve).toList()));
            } catch (DatabaseException failure) {
                // A failed query says nothing of the rule, and a closed table would be cleared on every device.
                throw failure;
            } catch (ApiException broken) {
                closed.put(tableId, broken.problem().detail());
            }
        });
        return new SyncCollection(
                stored.id,
                stored.name,
                List.copyOf(byTable.keySet()),
                List.copyOf(open),
                Map.copyOf(closed),
                stored.runAs,
                stored.readFunctions());
    }

    /** The rule under today's names. Throws a conflict that says why, if it does not hold. */
    public Rule resolve(Rule rule) {
        var table = live(rule.tableId());
        return rule.mapConditions(condition -> resolve(condition, table));
    }

    private Condition resolve(Condition saved, Table table) {
        var present = saved.accept(toPresent(table));
        present.testsOf(Condition.Equals.class)
                .filter(test -> test.column().kind() == ValueKind.LABEL)
                .forEach(test -> requireLabels(test, table));
        return present;
    }

    /** Labels are compared as text. After a renaming, a rule that hid one would show its rows to everybody. */
    private void requireLabels(Condition.Equals test, Table table) {
        var column = captured(test.column().id(), test.column().name(), table);
        if (column.history().rewrites() == 0 && column.history().replacements() == 0) {
            return;
        }
        var missing = new TreeSet<>(test.values());
        try {
            ColumnFactStore.labels(connection, table.name(), column.name()).forEach(missing::remove);
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
        if (!missing.isEmpty()) {
            throw broken(
                    describe(column.name(), table) + " has no label \"" + missing.first() + "\" since a migration.",
                    "Use its present labels");
        }
    }

    private ColumnMapping toPresent(Table table) {
        return new ColumnMapping(saved -> compared(saved, table), test -> nullTest(test, table), this::resolve);
    }

    private Membership resolve(Membership set) {
        var table = live(set.tableId()).requireKey();
        if (table.shape().capture() != CaptureMode.ROWS) {
            throw broken(
                    "The values of " + table.name() + " are not captured, and a rule needs them.",
                    "Track the table with \"capture\": \"rows\"");
        }
        return new Membership(
                table.id(),
                table.shape().fromSql(),
                toPresent(table).column(set.column()),
                resolve(set.where(), table));
    }

    private Table live(int tableId) {
        var table = catalog.byId(tableId).orElseThrow(() -> broken("A table of the rule is not tracked.", "Track it"));
        if (!table.isLive()) {
            throw broken(table.name() + " is " + table.status().name().toLowerCase(Locale.ROOT) + ".", "Track it");
        }
        return table;
    }

    private static Condition.IsNull nullTest(Condition.IsNull test, Table table) {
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
                column.type().equals(saved.type()) || ValueKind.of(column).equals(Optional.of(saved.kind()));
        if (!comparesAlike) {
            throw broken(
                    describe(column.name(), table) + " changed from " + saved.type() + " to " + column.type() + ".",
                    "Check that the rule still fits");
        }
        if (looselyCollated.contains(List.of(table.name().schema(), table.name().name(), column.name()))) {
            throw broken(describe(column.name(), table) + " has a nondeterministic collation.", "Test another column");
        }
        return new RuleColumn(column.id(), column.name(), column.type(), saved.kind());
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
