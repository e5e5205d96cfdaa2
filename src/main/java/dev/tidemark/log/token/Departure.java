package dev.tidemark.log.token;

import dev.tidemark.catalog.Predecessor;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;

/**
 * The last time that a table was moved out of a schema, or gave up a name that another table then took.
 *
 * @param mark of the ddl entry that moved it
 */
public record Departure(int tableId, TableName formerName, Mark mark) {
    static Departure of(Predecessor predecessor) {
        var position = new Position(predecessor.version(), predecessor.position());
        return new Departure(
                predecessor.tableId(), predecessor.name(), new Mark(position, Times.micros(predecessor.committedAt())));
    }

    /** What is purged of the table's later history is no loss to the scope. */
    public Mark limit(Mark horizon) {
        return horizon.min(mark.endOfVersion());
    }
}
