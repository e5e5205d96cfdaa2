package dev.tidemark.rules.condition;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Identifier;
import dev.tidemark.value.json.JsonRow;
import org.jspecify.annotations.Nullable;

/**
 * A column that a rule compares.
 *
 * @param id the {@link Column#id}, which is what the rule is bound to
 * @param name as of the catalog that the rule was last resolved against
 * @param type the SQL spelling, as of that catalog
 */
public record RuleColumn(int id, String name, String type, ValueKind comparison) {
    /** The column's normal form in a row of that shape; null if it is null or the row lacks it. */
    public @Nullable String valueIn(Shape shape, JsonRow row) {
        int member = memberOf(id, shape, row);
        if (member < 0 || row.isNull(member)) {
            return null;
        }
        String json = row.raw(member);
        if (!json.startsWith("\"")) {
            return comparison.ofStored(json);
        }
        return comparison.ofStored(
                json.contains("\\") ? StoredJson.read(json, String.class) : json.substring(1, json.length() - 1));
    }

    /** The normal form of a value that a caller sent for this column; null if it has none. */
    public @Nullable String valueOfInput(String text) {
        return comparison.ofInput(text);
    }

    static int memberOf(int columnId, Shape shape, JsonRow row) {
        for (Column column : shape.columns()) {
            if (column.id() == columnId) {
                return row.indexOf(column.name());
            }
        }
        return -1;
    }

    String sql(String alias) {
        String column = alias + "." + Identifier.quote(name);
        // A cast to text could run the type owner's code. concat() prints, but turns null into ''.
        return comparison == ValueKind.LABEL
                ? "(case when " + column + " is not null then pg_catalog.concat(" + column + ") end)"
                : column;
    }
}
