package dev.tidemark.rules.condition;

import dev.tidemark.catalog.Shape;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column by whose values the changes that concern a user are found.
 *
 * @param compared null if a rule asks only whether it is null. Its one value is then {@link #IS_NULL}.
 */
public record TopicColumn(int tableId, int id, @Nullable RuleColumn compared) {
    public static final String IS_NULL = "null";

    /** Raise it when values get other normal forms. Every stored index is then built anew. */
    private static final int FORMAT = 1;

    public static TopicColumn of(int tableId, RuleColumn column) {
        return new TopicColumn(tableId, column.id(), column);
    }

    public static TopicColumn of(int tableId, Condition.IsNull test) {
        return new TopicColumn(tableId, test.columnId(), null);
    }

    public @Nullable String valueIn(Shape shape, JsonRow row) {
        if (compared != null) {
            return compared.valueIn(shape, row);
        }
        int member = RuleColumn.memberOf(id, shape, row);
        return member >= 0 && row.isNull(member) ? IS_NULL : null;
    }

    /** Its name in the stored index. It covers all that {@link #valueIn} depends on, so a rename leaves it alone. */
    public long key() {
        String text = FORMAT + " " + tableId + " " + id
                + (compared == null ? "" : " " + compared.kind() + " " + compared.type());
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    }
}
