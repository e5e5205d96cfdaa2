package dev.tidemark.log.search;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Position;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * What one table's entries after one position and up to another hold. Only its maker knows what the bytes mean. A part
 * that its reader did not ask for is empty.
 *
 * @param sketches by column id
 */
@SuppressWarnings("ArrayRecordComponent")
public record Summary(
        Position after,
        Position until,
        Shape shape,
        PositionRuns positions,
        Map<Integer, byte[]> sketches,
        byte[] wholeValues,
        byte[] textRuns) {
    /** The bytes that were read for it. */
    public long size() {
        return wholeValues.length
                + textRuns.length
                + sketches.values().stream().mapToLong(sketch -> sketch.length).sum();
    }

    /** Tells from a summary which of its entries need not be read. */
    public interface Test {
        boolean readsWholeValues();

        boolean readsTextRuns();

        /** The ids of the table's columns whose sketches it reads. */
        List<Integer> readsSketches(int tableId);

        /** The entries that may match, by their place in the block. It may have too many, but never too few. */
        BitSet candidates(Summary summary);
    }
}
