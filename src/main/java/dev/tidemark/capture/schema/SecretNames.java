package dev.tidemark.capture.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.schema.Definition.Attribute;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells credentials by their names. The event triggers need that too, so the pattern lives in an SQL function. */
final class SecretNames {
    private static final String FUNCTION = "/db/function/R__is_secret_name.sql";
    private static final Pattern PATTERN = Pattern.compile(source().split("\\$pattern\\$", -1)[1]);

    private SecretNames() {}

    /** The names of the table's text and binary columns that are named like credentials. */
    static Set<String> in(Definition table) {
        String all = table.columns().stream().map(Attribute::name).collect(Collectors.joining(","));
        return table.columns().stream()
                .filter(column -> isTextOrBinary(column.form()))
                .map(Attribute::name)
                .filter(name -> PATTERN.matcher(name + "/" + table.name() + "/," + all + ",")
                        .lookingAt())
                .collect(Collectors.toSet());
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
