package dev.tidemark.capture.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells credentials by their names. The event triggers need that too, so the pattern lives in an SQL function. */
public final class SecretNames {
    private static final String FUNCTION = "/db/function/R__is_secret_name.sql";
    private static final Pattern PATTERN = Pattern.compile(source().split("\\$pattern\\$", -1)[1]);

    private SecretNames() {}

    /** The names of the table's text and binary columns that are named like credentials. */
    static Set<String> in(Definition table) {
        String all = table.columns().stream().map(Attribute::name).collect(Collectors.joining(","));
        return table.columns().stream()
                .filter(column -> isSecret(column.name(), column.form(), table.name(), all))
                .map(Attribute::name)
                .collect(Collectors.toSet());
    }

    /** The same for one of a table's shapes, captured columns included. */
    public static Stream<Column> in(Shape shape) {
        String all = shape.columns().stream().map(Column::name).collect(Collectors.joining(","));
        return shape.columns().stream()
                .filter(column ->
                        isSecret(column.name(), column.form(), shape.name().name(), all));
    }

    private static boolean isSecret(String column, JsonNode form, String table, String allColumns) {
        return isTextOrBinary(form)
                && PATTERN.matcher(column + "/" + table + "/," + allColumns + ",")
                        .lookingAt();
    }

    private static boolean isTextOrBinary(JsonNode form) {
        String kind = form.path("kind").asText();
        return kind.equals("array")
                ? isTextOrBinary(form.path("element"))
                : kind.equals("text") || kind.equals("bytea");
    }

    private static String source() {
        try (var file = Objects.requireNonNull(SecretNames.class.getResourceAsStream(FUNCTION))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
