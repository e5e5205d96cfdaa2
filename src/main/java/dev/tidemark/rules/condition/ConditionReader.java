package dev.tidemark.rules.condition;

import static dev.tidemark.problem.ApiException.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns JSON into conditions, and says exactly what is wrong with one that makes no sense. */
public final class ConditionReader {
    /** What a condition may take from the request. */
    public enum Inputs {
        NONE,
        CLAIMS,
        CLAIMS_AND_PARAMS
    }

    private static final int MAX_CONDITIONS = 100;
    /** Each level triples the sets to be read. See {@link ClaimBinding}. */
    private static final int MAX_NOT_IN_DEPTH = 3;

    private static final Set<String> TESTS = Set.of("equals", "claim", "param", "lt", "lte", "gt", "gte", "not", "in");

    private final TestedTable root;
    private Inputs inputs = Inputs.NONE;
    private int conditions;

    /** All that one reader reads counts towards one limit. */
    public ConditionReader(TestedTable root) {
        this.root = root;
    }

    /** Whether a member is a column with its tests. Columns may have names such as "not", "claims" or "update". */
    public static boolean testsColumn(String name, JsonNode value, TestedTable table) {
        return table.has(name)
                && value.isObject()
                && value.properties().stream().allMatch(test -> TESTS.contains(test.getKey()));
    }

    public Condition read(JsonNode json) {
        return read(json, Inputs.NONE);
    }

    public Condition read(JsonNode json, Inputs allowed) {
        inputs = allowed;
        var condition = condition(json, root);
        if (notInDepth(condition) > MAX_NOT_IN_DEPTH) {
            throw tooLarge("A negated 'in' nests at most " + MAX_NOT_IN_DEPTH + " deep.");
        }
        return condition;
    }

    private Condition condition(JsonNode json, TestedTable table) {
        count();
        if (json.isTextual() && json.asText().strip().equalsIgnoreCase("all")) {
            return Condition.all();
        }
        if (!json.isObject() || json.isEmpty()) {
            throw invalid(
                    "A condition on " + table.name() + " is empty or not an object.",
                    "Use \"all\", or column names with tests, such as {\"status\": {\"equals\": \"open\"}}.");
        }
        var parts = new ArrayList<Condition>();
        json.forEachEntry((name, value) -> parts.add(member(name, value, table)));
        return Condition.allOf(parts);
    }

    private Condition member(String name, JsonNode value, TestedTable table) {
        return switch (testsColumn(name, value, table) ? "" : name) {
            case "anyOf" -> new Condition.AnyOf(list(name, value, table));
            case "allOf" -> Condition.allOf(list(name, value, table));
            case "not" -> condition(value, table).negated();
            case "claims" -> claims(value);
            case "exists" -> exists(value, table);
            default -> tests(table.column(name), value, table);
        };
    }

    private List<Condition> list(String word, JsonNode choices, TestedTable table) {
        if (!choices.isArray() || choices.isEmpty()) {
            throw invalid(
                    "An " + word + " on " + table.name() + " is empty or no list.", "List at least one condition.");
        }
        return choices.valueStream().map(choice -> condition(choice, table)).toList();
    }

    private Condition claims(JsonNode json) {
        requireInput(false);
        var remedy = "Write {\"claims\": {\"role\": \"manager\"}}, with a value, a list of values or null, and a nested"
                + " claim as \"app_metadata.role\".";
        if (!json.isObject() || json.isEmpty()) {
            throw invalid("'claims' is empty or not an object.", remedy);
        }
        var parts = new ArrayList<Condition>();
        json.forEachEntry((name, expected) -> {
            if (!isName(name)
                    || !(expected.isNull() || spread(expected).stream().allMatch(ConditionReader::isScalar))) {
                throw invalid("The test of the claim \"" + name + "\" is malformed.", remedy);
            }
            parts.add(new Condition.HasClaim(name.strip(), expected));
        });
        return Condition.allOf(parts);
    }

    private Condition exists(JsonNode json, TestedTable table) {
        if (json.size() != 2 || !json.path("table").isTextual() || !json.has("where")) {
            throw invalid("An 'exists' on " + table.name() + " is malformed.", "Give exactly 'table' and 'where'.");
        }
        var other = table.other(TableName.parse(json.path("table").asText()));
        return Condition.In.exists(
                other.shape().tableId(), other.shape().fromSql(), condition(json.path("where"), other.columns()));
    }

    private Condition tests(Column column, JsonNode json, TestedTable table) {
        if (!json.isObject() || json.isEmpty()) {
            throw malformed(column, table);
        }
        var parts = new ArrayList<Condition>();
        json.forEachEntry((word, value) -> parts.add(test(column, word, value, table)));
        return Condition.allOf(parts);
    }

    private Condition test(Column column, String word, JsonNode value, TestedTable table) {
        return switch (word) {
            case "claim", "param" -> input(column, null, word, value, table);
            case "equals" -> comparison(column, null, value, table);
            case "in" -> membership(column, value, table);
            case "not" -> {
                count();
                yield (value.isObject() ? tests(column, value, table) : comparison(column, null, value, table))
                        .negated();
            }
            default -> comparison(column, Bound.named(word).orElseThrow(() -> malformed(column, table)), value, table);
        };
    }

    private Condition comparison(Column column, @Nullable Bound bound, JsonNode value, TestedTable table) {
        if (value.size() == 1 && (value.has("claim") || value.has("param"))) {
            String word = value.has("claim") ? "claim" : "param";
            return input(column, bound, word, value.path(word), table);
        }
        if (bound == null && value.isNull()) {
            return new Condition.IsNull(column.id(), column.name());
        }
        var compared = compared(column, bound, table);
        if (bound != null) {
            return new Condition.Range(compared, bound, constant(compared, value, table));
        }
        var values = new TreeSet<String>();
        spread(value).forEach(each -> values.add(constant(compared, each, table)));
        return new Condition.Equals(compared, values);
    }

    private Condition input(Column column, @Nullable Bound bound, String word, JsonNode name, TestedTable table) {
        boolean param = word.equals("param");
        requireInput(param);
        if (!name.isTextual() || !isName(name.asText())) {
            throw malformed(column, table);
        }
        return new Condition.Input(compared(column, bound, table), name.asText().strip(), bound, param);
    }

    private Condition membership(Column tested, JsonNode in, TestedTable table) {
        if (in.size() != 3
                || !in.path("table").isTextual()
                || !in.path("column").isTextual()
                || !in.has("where")) {
            throw invalid(
                    "The 'in' of " + table.describe(tested.name()) + " is malformed.",
                    "Give exactly 'table', 'column' and 'where'. For a list of values, use 'equals'.");
        }
        var column = compared(tested, null, table);
        var other = table.other(TableName.parse(in.path("table").asText()));
        var members = other.columns();
        var member = compared(members.column(in.path("column").asText()), null, members);
        if (member.kind() != column.kind()) {
            throw invalid(
                    "%s is %s, but %s is %s."
                            .formatted(
                                    table.describe(column.name()),
                                    column.type(),
                                    members.describe(member.name()),
                                    member.type()),
                    "Use columns of the same kind on both sides of 'in'.");
        }
        var where = condition(in.path("where"), members);
        return new Condition.In(
                column, new Membership(other.shape().tableId(), other.shape().fromSql(), member, where));
    }

    private static RuleColumn compared(Column column, @Nullable Bound bound, TestedTable table) {
        var kind = table.kindOf(column)
                .orElseThrow(() -> invalid(
                        "A condition cannot compare " + table.describe(column.name()) + ", which is " + column.type()
                                + ".",
                        "Use a column of text, enum, uuid, number, boolean, date or time, or test it for null."));
        if (bound != null && kind == ValueKind.LABEL) {
            throw invalid(
                    table.describe(column.name()) + " is " + column.type() + ", whose order a condition cannot know.",
                    "List the values with 'equals'.");
        }
        return new RuleColumn(column.id(), column.name(), column.type(), kind);
    }

    private static String constant(RuleColumn column, JsonNode json, TestedTable table) {
        String value = isScalar(json) ? column.kind().ofInput(json.asText()) : null;
        if (value == null) {
            throw invalid(
                    "A value that " + table.describe(column.name()) + " is compared with is no " + column.type() + ".",
                    column.kind().advice());
        }
        return value;
    }

    private void requireInput(boolean param) {
        if (inputs == Inputs.NONE) {
            throw invalid("A search has no claims or params.", "Give the value itself.");
        }
        if (param && inputs != Inputs.CLAIMS_AND_PARAMS) {
            throw invalid(
                    "A 'param' stands outside the 'subset' of " + root.name() + ".",
                    "The device chooses a param's value, so it cannot decide access. Move the test to 'subset'.");
        }
    }

    private void count() {
        if (++conditions > MAX_CONDITIONS) {
            throw tooLarge("A rule or a search has at most " + MAX_CONDITIONS + " conditions.");
        }
    }

    private static int notInDepth(Condition condition) {
        return condition
                .tests()
                .flatMap(test -> test.testsOf(Condition.In.class)
                        .map(in -> notInDepth(in.membership().where())
                                + (test instanceof Condition.Not && !in.column().equals(RuleColumn.ANY_ROW) ? 1 : 0)))
                .reduce(0, Math::max);
    }

    private static List<JsonNode> spread(JsonNode json) {
        return json.isArray() && !json.isEmpty() ? json.valueStream().toList() : List.of(json);
    }

    private static boolean isScalar(JsonNode json) {
        return json.isValueNode() && !json.isNull() && ValueKind.TEXT.ofInput(json.asText()) != null;
    }

    private static boolean isName(String text) {
        return !text.isBlank() && ValueKind.TEXT.ofInput(text) != null;
    }

    private static ApiException malformed(Column column, TestedTable table) {
        return invalid(
                "The test of " + table.describe(column.name()) + " is malformed.",
                "Use an object of: " + String.join(", ", new TreeSet<>(TESTS)) + ".");
    }

    private static ApiException tooLarge(String what) {
        return new ApiException(ErrorCode.TOO_LARGE, what, "Simplify it.");
    }
}
