package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import java.time.Instant;
import java.util.Locale;

/**
 * A table whose name another has taken, as in a copy-and-swap migration. The version, position and time say where in the
 * log it gave the name up.
 *
 * @param byCopy the successor stands for it at once, and not only when it has been dropped
 */
public record Predecessor(
        int tableId, int successorId, TableName name, long version, int position, Instant committedAt, boolean byCopy) {
    /** Whether a name is one that migrations make from the original, such as {@code t_new} or {@code pgosc_st_t_1}. */
    public static boolean isMadeFrom(TableName name, TableName original) {
        String made = name.name().toLowerCase(Locale.ROOT);
        String stem = original.name().toLowerCase(Locale.ROOT);
        return made.startsWith(stem) || made.endsWith(stem) || made.contains("_" + stem + "_");
    }
}
