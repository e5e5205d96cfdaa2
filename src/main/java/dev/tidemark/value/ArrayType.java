package dev.tidemark.value;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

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
    private List<Integer> dimensions(JsonInput input) {
        boolean elementsNest = element instanceof JsonType || element instanceof ArrayType;
        var lengths = new ArrayList<Integer>();
        List<JsonInput> level = input.elements();
        lengths.add(level.size());
        while (!elementsNest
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
                case ELEMENT -> out.append(Literals.arrayElement(element.defaultText(scanner.element()), delimiter));
                case END, MALFORMED -> {
                    return token == ArrayScanner.Token.END ? out.toString() : outputText;
                }
            }
        }
    }
}
