package dev.tidemark.capture.schema;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What event triggers reported of the last statement before a definition. It never proves that there was no other
 * statement, since a session can turn event triggers off. So the catalogs say what may have changed, and this can only
 * explain it.
 *
 * @param command null, like the text, for a change that was found in the catalogs
 * @param rewrites by the OID of each table or partition whose values the statement wrote anew
 */
public record Statement(@Nullable String command, @Nullable String text, Map<String, Rewrite> rewrites) {
    public static final Statement UNKNOWN = new Statement(null, null);

    public Statement(@Nullable String command, @Nullable String text) {
        this(command, text, Map.of());
    }

    /**
     * A table or partition just before it was rewritten.
     *
     * @param fills the text of each new column's default, which the catalogs forget in the rewrite
     */
    public record Rewrite(long relation, long storage, long toast, Map<String, String> fills) {}
}
