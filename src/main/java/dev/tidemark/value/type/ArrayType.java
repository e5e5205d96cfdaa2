package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Arrays as JSON arrays, nested for each dimension. JSON has no place for lower bounds, so they are dropped. */
final class ArrayType extends ValueType {
    private static final String SHAPE = "an array of at most " + ArrayScanner.MAX_DIMENSIONS
            + " dimensions, whose inner arrays have one length, above 0";

    private final ValueType element;
    private final char delimiter;

    ArrayType(ValueType element, char delimiter) {
        this.element = element;
        this.delimiter = delimiter;
    }

    @Override
    public boolean dependsOnSearchPath() {
        return element.dependsOnSearchPath();
    }

    @Override
    public boolean canLose() {
        return true;
    }

    @Override
    boolean mayLose(byte first) {
        return first == '[' || element.canLose();
    }

    @Override
    boolean loses(byte[] text, int from, int to) {
        if (text[from] == '[' || (elementsNest() && to - from > 1 && text[from + 1] == '{')) {
            return true;
        }
        var scanner = new ArrayScanner(text, from, to, delimiter);
        for (var token = scanner.next(); token != ArrayScanner.Token.END; token = scanner.next()) {
            if (token == ArrayScanner.Token.MALFORMED
                    || (token == ArrayScanner.Token.ELEMENT && scanner.losesElement(element))) {
                return true;
            }
        }
        return false;
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        var scanner = new ArrayScanner(text, from, to, delimiter);
        while (true) {
            ArrayScanner.Token token = scanner.next();
            switch (token) {
                case OPEN -> out.append('[');
                case CLOSE -> out.append(']');
                case DELIMITER -> out.append(',');
                case NULL -> out.appendNull();
                case ELEMENT -> scanner.writeElement(element, out);
                case END, MALFORMED -> {
                    return token == ArrayScanner.Token.END;
                }
            }
        }
    }

    @Override
    String sqlText(JsonInput input) {
        if (!input.isArray()) {
            throw input.isNot("an array");
        }
        List<Integer> lengths = dimensions(input);
        if (lengths.size() > ArrayScanner.MAX_DIMENSIONS || (lengths.size() > 1 && lengths.contains(0))) {
            throw input.isNot(SHAPE);
        }
        return literal(input, lengths);
    }

    /** Where an element can itself be a JSON array, an inner array is an element and not a dimension. */
    private boolean elementsNest() {
        return element instanceof JsonType || element instanceof ArrayType;
    }

    private List<Integer> dimensions(JsonInput input) {
        var lengths = new ArrayList<Integer>();
        List<JsonInput> level = input.elements();
        lengths.add(level.size());
        while (!elementsNest()
                && !level.isEmpty()
                && level.get(0).isArray()
                && lengths.size() <= ArrayScanner.MAX_DIMENSIONS) {
            level = level.get(0).elements();
            lengths.add(level.size());
        }
        return lengths;
    }

    private String literal(JsonInput input, List<Integer> lengths) {
        List<JsonInput> items = input.isArray() ? input.elements() : List.of();
        if (items.size() != lengths.get(0)) {
            throw input.isNot(SHAPE);
        }
        var literal = new StringJoiner(String.valueOf(delimiter), "{", "}");
        for (JsonInput item : items) {
            if (lengths.size() > 1) {
                literal.add(literal(item, lengths.subList(1, lengths.size())));
            } else {
                literal.add(item.isNull() ? "NULL" : Literals.arrayElement(element.sqlText(item), delimiter));
            }
        }
        return literal.toString();
    }

    @Override
    boolean printsBySettings() {
        return element.printsBySettings();
    }

    @Override
    String defaultText(String outputText) {
        return respell(outputText, element::defaultText);
    }

    @Override
    public String exactSqlText(String defaultText) {
        return respell(defaultText, element::exactSqlText);
    }

    private String respell(String outputText, UnaryOperator<String> spelling) {
        byte[] text = Bytes.of(outputText);
        var scanner = new ArrayScanner(text, 0, text.length, delimiter);
        var out = new StringBuilder(Bytes.string(text, 0, scanner.firstBrace()));
        while (true) {
            ArrayScanner.Token token = scanner.next();
            switch (token) {
                case OPEN -> out.append('{');
                case CLOSE -> out.append('}');
                case DELIMITER -> out.append(delimiter);
                case NULL -> out.append("NULL");
                case ELEMENT -> out.append(Literals.arrayElement(spelling.apply(scanner.element()), delimiter));
                case END, MALFORMED -> {
                    return token == ArrayScanner.Token.END ? out.toString() : outputText;
                }
            }
        }
    }
}
