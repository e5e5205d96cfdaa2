package dev.tidemark.rules.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns an admin's request into rules, and says exactly what is wrong with one that makes no sense. */
final class RuleReader {
    private static final int MAX_TESTS = 100;
    private static final String TESTS =
            "Use one of {\"claim\": name}, {\"equals\": value} and " + "{\"in\": {\"table\", \"column\", \"where\"}}.";

    private final Catalog catalog;
    private final ColumnFacts facts;
    private int tests;

    RuleReader(Catalog catalog, ColumnFacts facts) {
        this.catalog = catalog;
        this.facts = facts;
    }

    List<Rule> read(CollectionRequest request) {
        var seen = new HashSet<TableName>();
        for (var grant : request.tables()) {
            if (!seen.add(grant.table())) {
                throw invalid(grant.table() + " is listed twice.", "List it once, and join its rules with anyOf.");
            }
        }
        return request.tables().stream().map(this::read).toList();
    }

    private Rule read(CollectionRequest.TableGrant grant) {
        tests = 0;
        var table = tracked(grant.table()).requireKey();
        List<WriteOp> write = grant.write() == null
                ? List.of()
                : grant.write().stream().distinct().sorted().toList();
        if (write.isEmpty() && (grant.writeColumns() != null || grant.writeWhere() != null)) {
            throw invalid(table.name() + " has writeColumns or writeWhere but no 'write'.", "List the operations.");
        }
        var rule = new Rule(
                table.id(),
                condition(grant.where(), table),
                columnIds(grant.columns(), table),
                write,
                columnIds(grant.writeColumns(), table),
                grant.writeWhere() == null ? null : condition(grant.writeWhere(), table));
        var visible = new TableRule(table, rule).columns();
        for (String name : Objects.requireNonNullElse(grant.writeColumns(), List.<String>of())) {
            if (!visible.contains(column(name, table))) {
                throw invalid(
                        name + " is in the writeColumns of " + table.name() + " but hidden.", "Add it to 'columns'.");
            }
        }
        return rule;
    }

    private Condition condition(JsonNode json, Table table) {
        if (++tests > MAX_TESTS) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE, "A table's rule has at most " + MAX_TESTS + " conditions.", "Simplify it.");
        }
        if (json.isTextual() && json.asText().strip().equalsIgnoreCase("all")) {
            return new Condition.All();
        }
        if (!json.isObject() || json.isEmpty()) {
            throw invalid(
                    "A condition on " + table.name() + " is empty or not an object.",
                    "Use \"all\", or column names with tests, such as {\"owner\": {\"claim\": \"sub\"}}.");
        }
        var parts = json.properties().stream()
                .map(part -> part.getKey().equals("anyOf") && part.getValue().isArray()
                        ? anyOf(part.getValue(), table)
                        : test(column(part.getKey(), table), part.getValue(), table))
                .toList();
        return parts.size() == 1 ? parts.get(0) : new Condition.And(parts);
    }

    private Condition anyOf(JsonNode choices, Table table) {
        if (choices.isEmpty()) {
            throw invalid("An anyOf on " + table.name() + " is empty.", "List at least one condition.");
        }
        return new Condition.AnyOf(
                choices.valueStream().map(choice -> condition(choice, table)).toList());
    }

    private Condition test(Column column, JsonNode test, Table table) {
        if (test.size() == 1
                && test.path("claim").isTextual()
                && !test.path("claim").asText().isBlank()) {
            String claim = test.path("claim").asText().strip();
            if (ValueKind.TEXT.ofInput(claim) != null) {
                return new Condition.Claim(compared(column, table), claim);
            }
        }
        if (test.size() == 1 && test.has("equals")) {
            return test.path("equals").isNull()
                    ? new Condition.IsNull(column.id(), column.name())
                    : constants(compared(column, table), test.path("equals"), table);
        }
        var in = test.path("in");
        if (test.size() == 1
                && in.size() == 3
                && in.path("table").isTextual()
                && in.path("column").isTextual()
                && in.has("where")) {
            return membership(compared(column, table), in, table);
        }
        throw invalid("The test of " + RuleResolver.describe(column.name(), table) + " is malformed.", TESTS);
    }

    private static Condition constants(RuleColumn column, JsonNode json, Table table) {
        var values = new TreeSet<String>();
        for (JsonNode constant : json.isArray() && !json.isEmpty() ? json : List.of(json)) {
            String value = constant.isValueNode() && !constant.isNull() ? column.valueOfInput(constant.asText()) : null;
            if (value == null) {
                throw invalid(
                        "A value that " + RuleResolver.describe(column.name(), table) + " should equal is no "
                                + column.type() + ".",
                        "Give a value of that type, a list of them, or null.");
            }
            values.add(value);
        }
        return new Condition.Equals(column, values);
    }

    private Condition membership(RuleColumn column, JsonNode in, Table table) {
        var members = tracked(TableName.parse(in.path("table").asText()));
        var member = compared(column(in.path("column").asText(), members), members);
        if (member.comparison() != column.comparison()) {
            throw invalid(
                    "%s is %s, but %s is %s."
                            .formatted(
                                    RuleResolver.describe(column.name(), table),
                                    column.type(),
                                    RuleResolver.describe(member.name(), members),
                                    member.type()),
                    "Use columns of the same kind on both sides of 'in'.");
        }
        return new Condition.In(
                column,
                new Membership(members.id(), members.shape().fromSql(), member, condition(in.path("where"), members)));
    }

    private RuleColumn compared(Column column, Table table) {
        var comparison = ValueKind.of(column)
                .or(() -> facts.of(table, column.name())
                        .map(ColumnFactStore.Facts::baseType)
                        .flatMap(base ->
                                base.equals("enum") ? Optional.of(ValueKind.LABEL) : ValueKind.ofTextType(base)))
                .orElseThrow(() -> invalid(
                        "A rule cannot compare " + RuleResolver.describe(column.name(), table) + ", which is "
                                + column.type() + ".",
                        "Use a text, varchar, char, enum, uuid, integer, numeric or boolean column."));
        return new RuleColumn(column.id(), column.name(), column.type(), comparison);
    }

    private Table tracked(TableName name) {
        return catalog.find(name)
                .filter(Table::isLive)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.CONFLICT, name + " is not tracked.", "Track it first with PUT /v1/tables/{table}."));
    }

    private static @Nullable List<Integer> columnIds(@Nullable List<String> names, Table table) {
        return names == null
                ? null
                : names.stream()
                        .map(name -> column(name, table).id())
                        .distinct()
                        .toList();
    }

    private static Column column(String name, Table table) {
        var column = table.shape()
                .column(name)
                .orElseThrow(() -> invalid(
                        table.name() + " has no column \"" + name + "\".",
                        "Use one of: "
                                + table.shape().columns().stream()
                                        .map(Column::name)
                                        .collect(Collectors.joining(", "))
                                + "."));
        if (!column.captured()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    RuleResolver.describe(name, table) + " is not captured.",
                    "Track the table with that column, or leave it out of the rule.");
        }
        return column;
    }

    private static ApiException invalid(String what, String remedy) {
        return new ApiException(ErrorCode.INVALID_REQUEST, what, remedy);
    }
}
