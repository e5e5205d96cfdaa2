package dev.tidemark.rules.admin;

import static dev.tidemark.problem.ApiException.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.ConditionReader;
import dev.tidemark.rules.condition.ConditionReader.Inputs;
import dev.tidemark.rules.condition.ValueKind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an admin's request into rules, and says exactly what is wrong with one that makes no sense. */
final class RuleReader {
    private static final int MAX_NAME_LENGTH = 200;

    private final NamedColumns.Context context;

    RuleReader(Catalog catalog, ColumnFacts facts) {
        context = new NamedColumns.Context(catalog, facts, new HashMap<>());
    }

    List<Rule> read(CollectionRequest request) {
        return request.tables().stream().map(this::read).toList();
    }

    /** By table id, the columns that the rules read so far name, and that are left out only for being secret. */
    Map<Integer, Set<String>> secretsNamed() {
        return context.secretsNamed();
    }

    /** Checks what spans a table's rules, against a catalog that captures all that they name. */
    static void requireCoherent(List<Rule> rules, Catalog catalog) {
        rules.stream()
                .collect(Collectors.groupingBy(Rule::tableId))
                .forEach((id, ofTable) ->
                        requireCoherent(RuledTable.of(catalog.byId(id).orElseThrow(), ofTable)));
    }

    Rule read(CollectionRequest.TableGrant grant) {
        var table = NamedColumns.of(grant.table(), context);
        var conditions = new ConditionReader(table);
        List<WriteOp> write = grant.write() == null
                ? List.of()
                : grant.write().stream().distinct().sorted().toList();
        if (write.isEmpty() && (grant.writeColumns() != null || grant.writeWhere() != null || grant.check() != null)) {
            throw invalid(
                    table.name() + " has writeColumns, writeWhere or check but no 'write'.", "List the operations.");
        }
        var columns = grant.columns();
        var deviceNames = columns != null && columns.isObject() ? deviceNames(columns, table) : null;
        var columnIds = deviceNames == null ? columnIds(columns, table) : List.copyOf(deviceNames.keySet());
        var writeColumns = grant.writeColumns();
        var byOp = writeWhereByOp(grant.writeWhere(), write, conditions, table);
        return new Rule(
                table.table().id(),
                conditions.read(grant.where(), Inputs.CLAIMS),
                grant.subset() == null ? null : conditions.read(grant.subset(), Inputs.CLAIMS_AND_PARAMS),
                columnIds,
                deviceNames,
                false,
                Boolean.TRUE.equals(grant.history()),
                write,
                writeColumns == null ? null : writeColumnIds(writeColumns, deviceNames, table),
                grant.writeWhere() == null || byOp != null ? null : conditions.read(grant.writeWhere(), Inputs.CLAIMS),
                byOp,
                grant.check() == null ? null : conditions.read(grant.check(), Inputs.CLAIMS));
    }

    /** Null for all, later ones too. */
    private static @Nullable List<Integer> columnIds(@Nullable JsonNode json, NamedColumns table) {
        if (json == null) {
            return table.table().shape().capturedColumns().stream()
                    .filter(column -> TableRule.goesUnnamed(column, table.table()))
                    .map(Column::id)
                    .toList();
        }
        if (json.isTextual() && json.asText().strip().equalsIgnoreCase("all")) {
            return null;
        }
        if (!json.isArray()) {
            throw malformedColumns(table);
        }
        return json.valueStream()
                .map(name -> column(name, table).id())
                .distinct()
                .toList();
    }

    private static Map<Integer, String> deviceNames(JsonNode json, NamedColumns table) {
        var names = new LinkedHashMap<Integer, String>();
        json.forEachEntry((name, column) -> {
            if (name.isBlank() || name.length() > MAX_NAME_LENGTH || ValueKind.TEXT.ofInput(name) == null) {
                throw invalid(
                        "A name in the columns of " + table.name() + " is empty, too long or not text.",
                        "Use 1 to " + MAX_NAME_LENGTH + " characters.");
            }
            if (names.put(column(column, table).id(), name) != null) {
                throw twoNames(table.describe(column.asText()));
            }
        });
        return names;
    }

    /** A column's own name, or the one that devices use. */
    private static List<Integer> writeColumnIds(
            List<String> names, @Nullable Map<Integer, String> deviceNames, NamedColumns table) {
        var idsByName = new HashMap<String, Integer>();
        if (deviceNames != null) {
            deviceNames.forEach((id, name) -> idsByName.put(name, id));
            deviceNames.keySet().stream()
                    .flatMap(id -> table.table().shape().columnById(id).stream())
                    .forEach(column -> idsByName.put(column.name(), column.id()));
        }
        return names.stream()
                .map(name -> Objects.requireNonNullElseGet(
                        idsByName.get(name), () -> table.column(name).id()))
                .distinct()
                .toList();
    }

    /** Null if the JSON is one condition for all operations. */
    private static @Nullable Map<WriteOp, Condition> writeWhereByOp(
            @Nullable JsonNode json, List<WriteOp> write, ConditionReader conditions, NamedColumns table) {
        if (json == null
                || json.properties().stream()
                        .noneMatch(member -> operation(member, table).isPresent())) {
            return null;
        }
        var byOp = new EnumMap<WriteOp, Condition>(WriteOp.class);
        for (var member : json.properties()) {
            var op = operation(member, table)
                    .filter(write::contains)
                    .orElseThrow(() -> invalid(
                            "The writeWhere of " + table.name() + " has \"" + member.getKey()
                                    + "\", which is not in its 'write'.",
                            "Give one condition, or one each for any of " + write + "."));
            byOp.put(op, conditions.read(member.getValue(), Inputs.CLAIMS));
        }
        return byOp;
    }

    private static Optional<WriteOp> operation(Map.Entry<String, JsonNode> member, NamedColumns table) {
        return Stream.of(WriteOp.values())
                .filter(op -> op.toString().equals(member.getKey()))
                .filter(op -> !ConditionReader.testsColumn(member.getKey(), member.getValue(), table))
                .findFirst();
    }

    private static void requireCoherent(RuledTable ruled) {
        var table = ruled.table();
        var rules = ruled.rules();
        for (TableRule rule : ruled.rules()) {
            ParamProbes.requireVisible(rule);
            var ownNames = Objects.requireNonNullElse(rule.rule().deviceNames(), Map.<Integer, String>of());
            for (Column column : ruled.table().shape().columns()) {
                if (rule.listsAsWritable(column) && !rule.columns().contains(column)) {
                    throw invalid(
                            column.name() + " is in the writeColumns of " + table.name() + " but hidden.",
                            "Add it to 'columns'.");
                }
                if (!ownNames.getOrDefault(column.id(), ruled.nameOf(column)).equals(ruled.nameOf(column))) {
                    throw twoNames(RuleResolver.describe(column.name(), table));
                }
            }
        }
        if (rules.stream().limit(rules.size() - 1).anyMatch(rule -> rule.where().equals(Condition.all()))) {
            throw invalid(
                    "A rule for " + table.name() + " follows one with \"where\": \"all\", so no row would reach it.",
                    "The first rule that a row meets decides. Put the narrower one first.");
        }
    }

    private static Column column(JsonNode name, NamedColumns table) {
        if (!name.isTextual()) {
            throw malformedColumns(table);
        }
        return table.column(name.asText());
    }

    private static ApiException malformedColumns(NamedColumns table) {
        return invalid(
                "The 'columns' of " + table.name() + " is malformed.",
                "Give a list of columns, an object of device names to columns, or \"all\".");
    }

    private static ApiException twoNames(String column) {
        return invalid(column + " has two names for devices.", "Give it one, the same in each of the table's rules.");
    }
}
