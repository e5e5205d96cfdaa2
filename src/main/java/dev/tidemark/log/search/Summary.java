package dev.tidemark.log.search;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Position;

/**
 * What one table's entries after one position and up to another hold. Only its maker knows what the bytes mean. A part
 * that its reader did not ask for is empty.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Summary(Position after, Position until, Shape shape, byte[] bounds, byte[] wholeValues, byte[] textRuns) {
    /** Tells from a summary that its entries need not be read. */
    public interface Test {
        boolean readsWholeValues();

        boolean readsTextRuns();

        /** May be true in vain, but never false of a block with a match. */
        boolean mayMatch(Summary summary);
    }
}
