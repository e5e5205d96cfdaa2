package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import java.time.Instant;

/**
 * A table whose name another has taken, as in a copy-and-swap migration. The version, position and time say where in the
 * log it gave the name up.
 */
public record Predecessor(
        int tableId, int successorId, TableName name, long version, int position, Instant committedAt) {}
