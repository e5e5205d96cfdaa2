package dev.tidemark.log.token;

import dev.tidemark.db.TableName;
import dev.tidemark.log.Mark;

/**
 * The last time that a table was moved out of a schema.
 *
 * @param mark of the ddl entry that moved it
 */
public record Departure(int tableId, TableName formerName, Mark mark) {
    /** What is purged of the table's later history is no loss to the schema. */
    public Mark limit(Mark horizon) {
        return horizon.min(mark.endOfVersion());
    }
}
