package dev.tidemark.problem;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** The simple types of parameters and fields: how to read each as people type it, and how to name it to them. */
final class Scalars {
    private Scalars() {}

    static Optional<String> describe(Class<?> type) {
        if (type.isEnum()) {
            return Optional.of(Arrays.stream(type.getEnumConstants())
                    .map(Scalars::camelCase)
                    .collect(Collectors.joining(", ", "one of: ", "")));
        }
        return Optional.ofNullable(
                switch (type.getSimpleName()) {
                    case "int", "Integer", "long", "Long" -> "a whole number, within its range";
                    case "double", "Double" -> "a number";
                    case "boolean", "Boolean" -> "true or false";
                    case "UUID" -> "a UUID";
                    case "String", "TableName" -> "a string";
                    default -> null;
                });
    }

    static boolean parses(Class<?> type) {
        return describe(type).filter(kind -> !kind.equals("a string")).isPresent();
    }

    /** Throws IllegalArgumentException for text that is not of the type. */
    static Object parse(Class<?> type, String text) {
        var value = text.strip();
        return switch (type.getSimpleName()) {
            case "int", "Integer" -> Integer.valueOf(value);
            case "long", "Long" -> Long.valueOf(value);
            case "double", "Double" -> Double.valueOf(value);
            case "boolean", "Boolean" -> match(new Boolean[] {true, false}, value);
            case "UUID" -> UUID.fromString(value);
            default -> match(type.getEnumConstants(), value);
        };
    }

    private static Object match(Object[] choices, String value) {
        var letters = value.replace("_", "").replace("-", "");
        for (var choice : choices) {
            if (choice.toString().replace("_", "").equalsIgnoreCase(letters)) {
                return choice;
            }
        }
        throw new IllegalArgumentException(value);
    }

    private static String camelCase(Object constant) {
        var name = new StringBuilder(((Enum<?>) constant).name().toLowerCase(Locale.ROOT));
        for (int at = name.indexOf("_"); at >= 0 && at + 1 < name.length(); at = name.indexOf("_")) {
            name.replace(at, at + 2, String.valueOf(Character.toUpperCase(name.charAt(at + 1))));
        }
        return name.toString();
    }
}
