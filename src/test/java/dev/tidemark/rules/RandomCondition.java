package dev.tidemark.rules;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.Fuzz;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Makes conditions at random, each as JSON and as the plain SQL that a person would write for it. */
final class RandomCondition {
    record Pair(String json, String sql) {}

    /** @param values as a caller would send them, and as PostgreSQL reads them too */
    record Sample(String name, String type, List<String> values) {
        Sample(String name, String type, String... values) {
            this(name, type, List.of(values));
        }

        String literal(String value) {
            return "'" + value.replace("'", "''") + "'::" + type.replaceFirst(" collate.*", "");
        }
    }

    private static final List<String> BOUNDS = List.of("lt <", "lte <=", "gt >", "gte >=");

    final Map<String, Object> claims = new HashMap<>(Map.of("role", List.of("manager", "staff")));
    final Map<String, Object> params = new HashMap<>();

    private final Random random;
    private final TableName table;
    private final List<Sample> samples;

    RandomCondition(Random random, TableName table, List<Sample> samples) {
        this.random = random;
        this.table = table;
        this.samples = samples;
    }

    Pair next(int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(10)) {
            case 0, 1 -> joined("anyOf", " or ", depth);
            case 2, 3 -> joined("allOf", " and ", depth);
            case 4 -> not(next(depth - 1));
            case 5 -> random.nextBoolean() ? role() : exists(next(depth - 1));
            default -> {
                var column = pick(samples);
                var test = test(column, depth);
                yield new Pair("{\"" + column.name() + "\": " + test.json() + "}", test.sql());
            }
        };
    }

    private Pair joined(String word, String operator, int depth) {
        var one = next(depth - 1);
        var other = next(depth - 1);
        return new Pair(
                "{\"%s\": [%s, %s]}".formatted(word, one.json(), other.json()),
                "(" + one.sql() + operator + other.sql() + ")");
    }

    private Pair role() {
        return pick(List.of(
                new Pair("{\"claims\": {\"role\": \"manager\"}}", "true"),
                new Pair("{\"claims\": {\"role\": [\"guest\", \"owner\"]}}", "false"),
                new Pair("{\"claims\": {\"absent\": \"x\"}}", "null::boolean"),
                new Pair("{\"claims\": {\"absent\": null}}", "true")));
    }

    private Pair exists(Pair where) {
        return new Pair(
                "{\"exists\": {\"table\": \"%s\", \"where\": %s}}".formatted(table, where.json()),
                "exists (select from %s where %s)".formatted(table.sql(), where.sql()));
    }

    private Pair test(Sample column, int depth) {
        int choice = random.nextInt(8);
        if (choice < 2) {
            return not(test(column, depth));
        }
        if (choice == 2) {
            return new Pair("{\"equals\": null}", "(" + column.name() + " is null)");
        }
        if (choice == 3 && depth > 0) {
            var where = next(depth - 1);
            return new Pair(
                    "{\"in\": {\"table\": \"%s\", \"column\": \"%s\", \"where\": %s}}"
                            .formatted(table, column.name(), where.json()),
                    "(%1$s in (select %1$s from %2$s where %3$s))".formatted(column.name(), table.sql(), where.sql()));
        }
        boolean range = choice > 4 && !column.type().endsWith("mood");
        String[] operator = (range ? pick(BOUNDS) : "equals =").split(" ", -1);
        boolean byCodePoint = range && column.type().matches("(text|char).*");
        var operand = operand(column, range);
        return new Pair(
                "{\"" + operator[0] + "\": " + operand.json() + "}",
                "(%s%s %s any (%s))"
                        .formatted(column.name(), byCodePoint ? " collate \"C\"" : "", operator[1], operand.sql()));
    }

    private Pair operand(Sample column, boolean range) {
        boolean constant = random.nextInt(4) > 0;
        var values = new ArrayList<String>();
        for (int n = constant ? (range ? 1 : 1 + random.nextInt(2)) : random.nextInt(3); n > 0; n--) {
            values.add(pick(column.values()));
        }
        String arrayType = column.type().replaceFirst(" collate.*", "") + "[]";
        String array =
                values.stream().map(column::literal).collect(Collectors.joining(", ", "array[", "]::" + arrayType));
        if (constant) {
            var json = values.stream().map(TextNode::valueOf).toList();
            return new Pair(range ? json.get(0).toString() : json.toString(), array);
        }
        boolean param = random.nextBoolean();
        var given = param ? params : claims;
        boolean missing = random.nextInt(4) == 0;
        String name = missing ? "absent" : "v" + given.size();
        if (!missing) {
            given.put(name, values);
        }
        return new Pair(
                "{\"%s\": \"%s\"}".formatted(param ? "param" : "claim", name), missing ? "null::" + arrayType : array);
    }

    private static Pair not(Pair inner) {
        return new Pair("{\"not\": " + inner.json() + "}", "(not " + inner.sql() + ")");
    }

    private <T> T pick(List<T> choices) {
        return Fuzz.pick(random, choices);
    }
}
