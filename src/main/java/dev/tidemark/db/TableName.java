package dev.tidemark.db;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** A table's schema and name, exactly as the catalogs spell them. In JSON it is a string in SQL syntax. */
@Schema(
        type = SchemaType.STRING,
        implementation = String.class,
        description = "A table's name in SQL syntax",
        examples = "public.orders")
public record TableName(String schema, String name) {
    /** Reads {@code orders}, {@code public.orders} or {@code "Sales Dept"."user"}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TableName parse(String text) {
        var parts = Identifier.parseDotted(text);
        return switch (parts.size()) {
            case 1 -> new TableName("public", parts.get(0));
            case 2 -> new TableName(parts.get(0), parts.get(1));
            default -> throw Identifier.invalid(text, "a table is named by at most a schema and a name");
        };
    }

    /** Always quoted, for statements. */
    public String sql() {
        return Identifier.quote(schema) + "." + Identifier.quote(name);
    }

    @JsonValue
    @Override
    public String toString() {
        return Identifier.display(schema) + "." + Identifier.display(name);
    }
}
