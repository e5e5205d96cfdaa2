package dev.tidemark.sync.token;

import dev.tidemark.log.Position;
import dev.tidemark.log.Varints;
import dev.tidemark.sync.membership.NumberSet;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far one client has come. It travels in the token, and is all that the server knows about that client. */
public final class Progress {
    /** One target to get going, and one more in case the first had grown old by the time the client reached it. */
    public static final int TARGETS_PER_CATCH_UP = 2;

    private static final int NUMBERS = 16;

    /** The head at which {@link #held} was last compared with the scope. No item came from a later state. */
    public long seen;
    /** The commit that the present round began at. */
    public long base;
    /** Entries up to here have been replayed. It passes the target only after a sweep. */
    public Position position;
    /** The commit that the present round leads to. Only a load moves it, before the replay begins. */
    public long target;
    /** No page ends the loop before this version. */
    public long arriveAt;
    /** The {@link #waiting} tables are loaded once a round has reached this version. */
    public long loadAt;

    public int targetsLeft;
    /** Whether the round began with a load. */
    public boolean blurred;
    /** Whether the round sends only net differences. That takes look-ups, and only a caller with rules needs it. */
    public boolean netted;

    /** The ids of the tables that the client has or is due to get. */
    public NumberSet held = NumberSet.NONE;
    /** For each held table that has a rule, what the rule and the user's claims came to. */
    public Map<Integer, Long> grants = Map.of();
    /** The ids of shapes whose names the client must still be told to clear. */
    public NumberSet clears = NumberSet.NONE;
    /** Tables whose entries are skipped, because they are about to be loaded. */
    public NumberSet waiting = NumberSet.NONE;
    /** Tables whose live rows are being read, lowest id first. */
    public NumberSet scanning = NumberSet.NONE;
    /** Whether the replay is done, and the round is at the rows whose memberships changed. */
    public boolean sweeping;
    /** The last key read from the table being scanned. */
    public byte @Nullable [] cursor;

    /** Whether the last page ended the loop. */
    public boolean caughtUp;

    /** With nothing held and nothing to replay. */
    public Progress(long version) {
        seen = version;
        position = Position.endOf(version);
        target = version;
        targetsLeft = TARGETS_PER_CATCH_UP;
        base = version;
    }

    /** Whether the client holds rows of this table that entries apply to. */
    public boolean follows(int tableId) {
        return held.contains(tableId) && !waiting.contains(tableId);
    }

    /** For a client that was sent a row newer than its target, or was not sent one that it has lost since. */
    public void arriveNoSoonerThan(long version) {
        arriveAt = Math.max(arriveAt, version);
    }

    public void endRound() {
        base = target;
        position = Position.endOf(target);
        blurred = false;
        sweeping = false;
    }

    public void beginLoad() {
        scanning = waiting;
        waiting = NumberSet.NONE;
        blurred = true;
    }

    public void stopScanning(int tableId) {
        restartScan(tableId);
        scanning = scanning.without(NumberSet.of(tableId));
    }

    public void restartScan(int tableId) {
        if (!scanning.isEmpty() && scanning.first() == tableId) {
            cursor = null;
        }
    }

    /** Moves a client that has caught up over versions that do not concern it. */
    public void skipTo(long version) {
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
                + sets.stream().mapToInt(NumberSet::edgeCount).sum();
        byte[] lastKey = cursor == null ? new byte[0] : PackedJson.pack(cursor);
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
        progress.held = NumberSet.read(in);
        progress.clears = NumberSet.read(in);
        progress.waiting = NumberSet.read(in);
        progress.scanning = NumberSet.read(in);
        progress.grants = new TreeMap<>();
        for (long left = Varints.read(in); left > 0; left--) {
            progress.grants.put((int) Varints.read(in), in.getLong());
        }
        progress.cursor =
                in.hasRemaining() ? PackedJson.unpack(Arrays.copyOfRange(bytes, in.position(), bytes.length)) : null;
        return progress;
    }
}
