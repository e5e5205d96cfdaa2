package dev.tidemark.subscription.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Which tables' rows a receiver has got. It lists those that are done, not those that are due, so that a table which
 * joins the scope is loaded however it came there. The sets hold table ids and are never changed.
 *
 * @param rewound the receiver may hold older copies, so each table's rows follow a reset
 * @param catchingUp no table is loaded before the end of the log
 * @param begun the receiver has got some of their rows, so any new load follows a reset
 * @param deferred the log cannot tell their rows at the bookmark, so they wait until their next reset, or the end of the log
 * @param cursor a cursor of /v1/rows in the table that is being loaded, or empty
 */
public record SnapshotPlace(
        boolean rewound, boolean catchingUp, BitSet begun, BitSet loaded, BitSet deferred, int tableId, String cursor) {
    public static final SnapshotPlace START = nothingSent(false, false);
    public static final SnapshotPlace REWOUND = nothingSent(true, false);

    /**
     * The receiver may have entries beyond the bookmark. After rows from before them, it would skip them as repeats, and
     * keep the older values.
     */
    static final SnapshotPlace RELOADING = nothingSent(true, true);

    public boolean awaits(int table) {
        return !catchingUp && !loaded.get(table) && !deferred.get(table);
    }

    /** Whether rows are to come once more of the log has been sent. */
    public boolean waitsForLog() {
        return catchingUp || !deferred.isEmpty();
    }

    /** Whether the receiver must empty its copy of the table before it gets the next rows. */
    public boolean needsReset(int table) {
        return table != tableId && (rewound || begun.get(table));
    }

    public SnapshotPlace within(int table, String rowCursor) {
        return new SnapshotPlace(rewound, catchingUp, with(begun, table), loaded, deferred, table, rowCursor);
    }

    public SnapshotPlace withLoaded(int table) {
        return between(with(begun, table), with(loaded, table), deferred);
    }

    public SnapshotPlace withDeferred(int table) {
        return between(begun, loaded, with(deferred, table));
    }

    /** Once the log has told the receiver to empty these tables. */
    public SnapshotPlace afterResetOf(IntPredicate tables) {
        IntPredicate others = tables.negate();
        return between(only(others, begun), only(others, loaded), only(others, deferred));
    }

    public SnapshotPlace atEndOfLog() {
        return new SnapshotPlace(rewound, false, begun, loaded, new BitSet(), 0, "");
    }

    /** With only these tables still loaded, and none in the middle of loading. */
    public SnapshotPlace keeping(IntPredicate tables) {
        return between(begun, only(tables, loaded), deferred);
    }

    public SnapshotPlace finished() {
        return new SnapshotPlace(false, false, begun, loaded, deferred, 0, "");
    }

    static SnapshotPlace read(ByteBuffer in) {
        return new SnapshotPlace(
                in.get() == 1,
                in.get() == 1,
                BitSet.valueOf(part(in)),
                BitSet.valueOf(part(in)),
                BitSet.valueOf(part(in)),
                Math.toIntExact(Varints.read(in)),
                new String(part(in), UTF_8));
    }

    byte[] encode() {
        int sets = (begun.size() + loaded.size() + deferred.size()) / Byte.SIZE;
        var out = ByteBuffer.allocate(2 + 5 * Varints.MAX_BYTES + sets + cursor.length())
                .put((byte) (rewound ? 1 : 0))
                .put((byte) (catchingUp ? 1 : 0));
        put(begun.toByteArray(), out);
        put(loaded.toByteArray(), out);
        put(deferred.toByteArray(), out);
        Varints.write(tableId, out);
        put(cursor.getBytes(UTF_8), out);
        return Arrays.copyOf(out.array(), out.position());
    }

    private static SnapshotPlace nothingSent(boolean rewound, boolean catchingUp) {
        return new SnapshotPlace(rewound, catchingUp, new BitSet(), new BitSet(), new BitSet(), 0, "");
    }

    private SnapshotPlace between(BitSet nowBegun, BitSet nowLoaded, BitSet nowDeferred) {
        return new SnapshotPlace(rewound, catchingUp, nowBegun, nowLoaded, nowDeferred, 0, "");
    }

    private static BitSet only(IntPredicate wanted, BitSet tables) {
        return tables.stream().filter(wanted).collect(BitSet::new, BitSet::set, BitSet::or);
    }

    private static BitSet with(BitSet tables, int table) {
        var more = (BitSet) tables.clone();
        more.set(table);
        return more;
    }

    private static void put(byte[] part, ByteBuffer out) {
        Varints.write(part.length, out);
        out.put(part);
    }

    private static byte[] part(ByteBuffer in) {
        int length = Math.toIntExact(Varints.read(in));
        var part = new byte[Objects.checkIndex(length, in.remaining() + 1)];
        in.get(part);
        return part;
    }
}
