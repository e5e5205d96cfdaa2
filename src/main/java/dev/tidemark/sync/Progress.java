package dev.tidemark.sync;

import dev.tidemark.log.Position;
import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far one client has come. It travels in the token, and is all that the server knows about that client. */
final class Progress {
    /** One target to get going, and one more in case the first had grown old by the time the client reached it. */
    static final int TARGETS_PER_CATCH_UP = 2;

    private static final int NUMBERS = 16;

    /** The head at which {@link #held} was last compared with the scope. No item came from a later state. */
    long seen;
    /** The commit that the present round began at. */
    long base;
    /** Entries up to here have been replayed. It passes the target only after a sweep. */
    Position position;
    /** The commit that the present round leads to. Only a load moves it, before the replay begins. */
    long target;
    /** No page ends the loop before this version. */
    long arriveAt;
    /** The {@link #waiting} tables are loaded once a round has reached this version. */
    long loadAt;

    int targetsLeft;
    /** Whether the round began with a load. */
    boolean blurred;
    /** Whether the round sends only net differences. That takes look-ups, and only a caller with rules needs it. */
    boolean netted;

    /** The ids of the tables that the client has or is due to get. */
    Spans held = Spans.NONE;
    /** For each held table that has a rule, what the rule and the user's claims came to. */
    Map<Integer, Long> grants = Map.of();
    /** The ids of shapes whose names the client must still be told to clear. */
    Spans clears = Spans.NONE;
    /** Tables whose entries are skipped, because they are about to be loaded. */
    Spans waiting = Spans.NONE;
    /** Tables whose live rows are being read, lowest id first. */
    Spans scanning = Spans.NONE;
    /** Whether the replay is done, and the round is at the rows whose memberships changed. */
    boolean sweeping;
    /** The last key read from the table being scanned. */
    byte @Nullable [] cursor;

    /** Whether the last page ended the loop. */
    boolean caughtUp;

    /** With nothing held and nothing to replay. */
    Progress(long version) {
        seen = version;
        position = Position.endOf(version);
        target = version;
        targetsLeft = TARGETS_PER_CATCH_UP;
        base = version;
    }

    /** Whether the client holds rows of this table that entries apply to. */
    boolean follows(int tableId) {
        return held.contains(tableId) && !waiting.contains(tableId);
    }

    /** For a client that was sent a row newer than its target, or was not sent one that it has lost since. */
    void arriveNoSoonerThan(long version) {
        arriveAt = Math.max(arriveAt, version);
    }

    void endRound() {
        base = target;
        position = Position.endOf(target);
        blurred = false;
        sweeping = false;
    }

    void beginLoad() {
        scanning = waiting;
        waiting = Spans.NONE;
        blurred = true;
    }

    void stopScanning(int tableId) {
        restartScan(tableId);
        scanning = scanning.without(Spans.of(tableId));
    }

    void restartScan(int tableId) {
        if (!scanning.isEmpty() && scanning.first() == tableId) {
            cursor = null;
        }
    }

    /** Moves a client that has caught up over versions that do not concern it. */
    void skipTo(long version) {
        if (version > position.version()) {
            seen = Math.max(seen, version);
            target = version;
            endRound();
        }
    }

    /** Versions are written as distances back from {@link #seen}, which the token's envelope holds. */
    byte[] toBytes() {
        var sets = List.of(held, clears, waiting, scanning);
        int numbers = NUMBERS
                + 2 * grants.size()
                + sets.stream().mapToInt(Spans::edgeCount).sum();
        byte[] lastKey = cursor == null ? new byte[0] : PackedKey.pack(cursor);
        var out = ByteBuffer.allocate(numbers * Varints.MAX_BYTES + lastKey.length);
        for (long version : new long[] {position.version(), target, base, arriveAt, loadAt}) {
            Varints.write(seen - Math.max(version, base), out);
        }
        Varints.write(position.endsVersion() ? 0 : position.position() + 1L, out);
        Varints.write(
                targetsLeft * 16L + (netted ? 8 : 0) + (blurred ? 4 : 0) + (caughtUp ? 2 : 0) + (sweeping ? 1 : 0),
                out);
        sets.forEach(set -> set.write(out));
        Varints.write(grants.size(), out);
        new TreeMap<>(grants).forEach((tableId, grant) -> {
            Varints.write(tableId, out);
            out.putLong(grant);
        });
        out.put(lastKey);
        return Arrays.copyOf(out.array(), out.position());
    }

    static Progress fromBytes(long seen, byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        var progress = new Progress(seen);
        long version = seen - Varints.read(in);
        progress.target = seen - Varints.read(in);
        progress.base = seen - Varints.read(in);
        progress.arriveAt = seen - Varints.read(in);
        progress.loadAt = seen - Varints.read(in);
        int place = (int) Varints.read(in);
        progress.position = new Position(version, place == 0 ? Position.END : place - 1);
        int flags = (int) Varints.read(in);
        progress.targetsLeft = flags / 16;
        progress.netted = (flags & 8) != 0;
        progress.blurred = (flags & 4) != 0;
        progress.caughtUp = (flags & 2) != 0;
        progress.sweeping = (flags & 1) != 0;
        progress.held = Spans.read(in);
        progress.clears = Spans.read(in);
        progress.waiting = Spans.read(in);
        progress.scanning = Spans.read(in);
        progress.grants = new TreeMap<>();
        for (long left = Varints.read(in); left > 0; left--) {
            progress.grants.put((int) Varints.read(in), in.getLong());
        }
        progress.cursor =
                in.hasRemaining() ? PackedKey.unpack(Arrays.copyOfRange(bytes, in.position(), bytes.length)) : null;
        return progress;
    }
}
