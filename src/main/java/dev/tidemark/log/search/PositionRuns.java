package dev.tidemark.log.search;

import dev.tidemark.log.Position;
import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The positions of a block's entries, stored as runs of neighbours: the step in version, a position and a length. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record PositionRuns(byte[] stored) {
    public static PositionRuns of(List<Position> ascending) {
        var out = ByteBuffer.allocate(ascending.size() * 3 * Varints.MAX_BYTES);
        long version = 0;
        for (int from = 0, length; from < ascending.size(); from += length) {
            Position first = ascending.get(from);
            length = 1;
            while (from + length < ascending.size()
                    && ascending.get(from + length).equals(new Position(first.version(), first.position() + length))) {
                length++;
            }
            Varints.write(first.version() - version, out);
            Varints.write(first.position(), out);
            Varints.write(length, out);
            version = first.version();
        }
        return new PositionRuns(Arrays.copyOf(out.array(), out.position()));
    }

    /** Those of the entries at these places in the block, ascending. */
    List<Position> at(BitSet places) {
        var found = new ArrayList<Position>();
        var in = ByteBuffer.wrap(stored);
        long version = 0;
        for (int from = 0, place = places.nextSetBit(0); place >= 0 && in.hasRemaining(); ) {
            version += Varints.read(in);
            int first = (int) Varints.read(in);
            int to = from + (int) Varints.read(in);
            for (; place >= 0 && place < to; place = places.nextSetBit(place + 1)) {
                found.add(new Position(version, first + place - from));
            }
            from = to;
        }
        return found;
    }
}
