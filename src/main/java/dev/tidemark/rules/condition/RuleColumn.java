package dev.tidemark.rules.condition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Identifier;
import dev.tidemark.value.json.JsonRow;
import org.jspecify.annotations.Nullable;

/**
 * A column that a condition compares.
 *
 * @param id the {@link Column#id}, which is what the condition is bound to
 * @param name as of the catalog that the condition was last resolved against
 * @param type the SQL spelling, as of that catalog
 */
public record RuleColumn(
        int id,
        String name,
        String type,
        @JsonProperty("comparison") ValueKind kind) {
    /** No real column, but one that is true in every row. With it, "such a row exists" is a membership like others. */
    public static final RuleColumn ANY_ROW = new RuleColumn(0, "", "boolean", ValueKind.BOOLEAN);

    /** The column's normal form in a row of that shape; null if it is null, or the row has no such value for it. */
    public @Nullable String valueIn(Shape shape, JsonRow row) {
        if (id == ANY_ROW.id) {
            return "true";
        }
        var column = find(id, shape);
        int member = column == null ? -1 : row.indexOf(column.name());
        if (column == null || member < 0 || row.isNull(member)) {
            return null;
        }
        String text = unquoted(row.raw(member));
        return column.type().equals(type) ? kind.ofStored(text) : kind.ofInput(text);
    }

    static int memberOf(int columnId, Shape shape, JsonRow row) {
        var column = find(columnId, shape);
        return column == null ? -1 : row.indexOf(column.name());
    }

    String sql(String alias) {
        if (id == ANY_ROW.id) {
            return "true";
        }
        String column = alias + "." + Identifier.quote(name);
        return switch (kind) {
            // A cast to text could run the type owner's code. concat() prints, but turns null into ''.
            case LABEL -> "(case when " + column + " is not null then pg_catalog.concat(" + column + ") end)";
            case MONEY -> column + "::pg_catalog.numeric";
            default -> column;
        };
    }

    private static @Nullable Column find(int columnId, Shape shape) {
        for (Column column : shape.columns()) {
            if (column.id() == columnId) {
                return column;
            }
        }
        return null;
    }

    private static String unquoted(String json) {
        if (!json.startsWith("\"")) {
            return json;
        }
        return json.contains("\\") ? StoredJson.read(json, String.class) : json.substring(1, json.length() - 1);
    }
}
