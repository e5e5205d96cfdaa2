package dev.tidemark.log.index;

import dev.tidemark.log.Position;
import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Rising positions, each stored as its distance from the one before, and a cursor that goes through them. */
final class PackedPlaces {
    private static final Position START = new Position(0, 0);

    private final ByteBuffer rest;
    private Position current = START;

    PackedPlaces(byte[] packed) {
        rest = ByteBuffer.wrap(packed);
    }

    static byte[] pack(List<Position> newestFirst) {
        var out = ByteBuffer.allocate(2 * Varints.MAX_BYTES * newestFirst.size());
        var previous = START;
        for (int i = newestFirst.size() - 1; i >= 0; i--) {
            var place = newestFirst.get(i);
            long versions = place.version() - previous.version();
            Varints.write(versions, out);
            Varints.write(place.position() - (versions == 0 ? previous.position() : 0), out);
            previous = place;
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    Position current() {
        return current;
    }

    /** Moves to the first position after that one. Returns false if there is none. */
    boolean moveBeyond(Position passed) {
        while (!current.isAfter(passed)) {
            if (!rest.hasRemaining()) {
                return false;
            }
            long versions = Varints.read(rest);
            int steps = (int) Varints.read(rest);
            current = new Position(current.version() + versions, steps + (versions == 0 ? current.position() : 0));
        }
        return true;
    }
}
