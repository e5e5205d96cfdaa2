package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A table whose name another has taken, as in a copy-and-swap migration. The version, position and time say where in the
 * log it gave the name up.
 *
 * @param byCopy the successor stands for it at once, and not only when it has been dropped
 */
public record Predecessor(
        int tableId, int successorId, TableName name, long version, int position, Instant committedAt, boolean byCopy) {
    private static final Pattern WORD_BREAK =
            Pattern.compile("[^\\p{L}\\d]|(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{L})(?=\\d)");

    /** Whether a name is one that migrations make from the original, such as {@code t_new} or {@code pgosc_st_t_1}. */
    public static boolean isMadeFrom(TableName name, TableName original) {
        return words(name).contains(words(original));
    }

    /** By letters alone, {@code payroll} would be made from {@code pay}. */
    private static String words(TableName table) {
        return "_" + WORD_BREAK.matcher(table.name()).replaceAll("_").toLowerCase(Locale.ROOT) + "_";
    }
}
