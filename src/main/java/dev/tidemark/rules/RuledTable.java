package dev.tidemark.rules;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A collection's table with all its rules. The first rule whose {@code where} a row meets decides that row's columns,
 * subset and writes.
 *
 * @param deviceNames by column id, from all the rules: a column has one name, whichever rule shows it
 */
public record RuledTable(Table table, List<TableRule> rules, Map<Integer, String> deviceNames) {
    /** Takes rules under today's names. Throws a conflict if devices could not tell two columns apart. */
    public static RuledTable of(Table table, List<Rule> rules) {
        var names = new HashMap<Integer, String>();
        rules.stream()
                .filter(rule -> rule.deviceNames() != null)
                .map(Rule::deviceNames)
                .forEach(names::putAll);
        var deviceNames = Map.copyOf(names);
        var ruled = new RuledTable(
                table,
                rules.stream()
                        .map(rule -> new TableRule(table, rule, deviceNames))
                        .toList(),
                deviceNames);
        ruled.columns().stream().collect(Collectors.groupingBy(ruled::nameOf)).forEach((name, columns) -> {
            if (columns.size() > 1) {
                throw new ApiException(
                        ErrorCode.CONFLICT,
                        "Devices would know two columns of " + table.name() + " as \"" + name + "\".",
                        "Give each its own name in 'columns', then save the collection.");
            }
        });
        return ruled;
    }

    /** A key gets one rule for every row, with all the columns and writes that any rule gives, and no subset. */
    public RuledTable bind(Caller caller) {
        if (caller.role() == Role.USER) {
            return bind(caller.claims());
        }
        var widest = Rule.widest(rules.stream().map(TableRule::rule).toList());
        return new RuledTable(table, List.of(new TableRule(table, widest, deviceNames)), deviceNames);
    }

    /** Leaves out the rules that these claims can never meet, and those behind one that every row meets. */
    public RuledTable bind(Map<String, Object> claims) {
        var bound = rules.stream().map(rule -> rule.bind(claims)).toList();
        var reachable = new ArrayList<TableRule>();
        for (var rule : bound) {
            if (!rule.where().equals(Condition.none())) {
                reachable.add(rule);
            }
            if (rule.where().equals(Condition.all())) {
                break;
            }
        }
        return new RuledTable(table, reachable.isEmpty() ? bound.subList(0, 1) : List.copyOf(reachable), deviceNames);
    }

    public Optional<TableRule> firstMet(Shape shape, JsonRow row, Membership.Lookup memberships) {
        for (var rule : rules) {
            if (rule.where().matches(shape, row, memberships)) {
                return Optional.of(rule);
            }
        }
        return Optional.empty();
    }

    /** The columns that any rule shows, in table order. */
    public List<Column> columns() {
        var shown = rules.stream()
                .flatMap(rule -> rule.columns().stream())
                .map(Column::id)
                .collect(Collectors.toSet());
        return table.shape().capturedColumns().stream()
                .filter(column -> shown.contains(column.id()))
                .toList();
    }

    /** What devices call the column. */
    public String nameOf(Column column) {
        return deviceNames.getOrDefault(column.id(), column.name());
    }

    /** The table as devices see it. It has the table's id and shape id, so it must not stand in for the real shape. */
    public Shape deviceShape() {
        var shape = table.shape();
        if (!renames()) {
            return shape;
        }
        var columns = columns().stream()
                .map(column ->
                        new Column(column.id(), nameOf(column), column.type(), column.form(), true, column.generated()))
                .toList();
        return new Shape(shape.id(), shape.tableId(), shape.body().with(columns));
    }

    /** Whether devices know any column by another name than the table does now. */
    public boolean renames() {
        return table.shape().capturedColumns().stream()
                .anyMatch(column -> !nameOf(column).equals(column.name()));
    }
}
