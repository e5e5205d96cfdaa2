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
 * @param deferred the log cannot tell their rows at the bookmark, so they wait until their next reset, or the end of the log
 * @param cursor a cursor of /v1/rows in the table that is being loaded, or empty
 */
public record SnapshotPlace(boolean rewound, BitSet loaded, BitSet deferred, int tableId, String cursor) {
    public static final SnapshotPlace START = between(false, new BitSet(), new BitSet());
    public static final SnapshotPlace REWOUND = between(true, new BitSet(), new BitSet());

    public boolean awaits(int table) {
        return !loaded.get(table) && !deferred.get(table);
    }

    public SnapshotPlace within(int table, String rowCursor) {
        return new SnapshotPlace(rewound, loaded, deferred, table, rowCursor);
    }

    public SnapshotPlace withLoaded(int table) {
        return between(rewound, with(loaded, table), deferred);
    }

    public SnapshotPlace withDeferred(int table) {
        return between(rewound, loaded, with(deferred, table));
    }

    /** With only these tables still deferred. */
    public SnapshotPlace deferring(IntPredicate tables) {
        return between(rewound, loaded, only(tables, deferred));
    }

    /** With only these tables still loaded, and none in the middle of loading. */
    public SnapshotPlace keeping(IntPredicate tables) {
        return between(rewound, only(tables, loaded), deferred);
    }

    public SnapshotPlace finished() {
        return between(false, loaded, deferred);
    }

    static SnapshotPlace read(ByteBuffer in) {
        return new SnapshotPlace(
                in.get() == 1,
                BitSet.valueOf(part(in)),
                BitSet.valueOf(part(in)),
                Math.toIntExact(Varints.read(in)),
                new String(part(in), UTF_8));
    }

    byte[] encode() {
        int most = 1 + 4 * Varints.MAX_BYTES + (loaded.size() + deferred.size()) / Byte.SIZE + cursor.length();
        var out = ByteBuffer.allocate(most).put((byte) (rewound ? 1 : 0));
        put(loaded.toByteArray(), out);
        put(deferred.toByteArray(), out);
        Varints.write(tableId, out);
        put(cursor.getBytes(UTF_8), out);
        return Arrays.copyOf(out.array(), out.position());
    }

    private static SnapshotPlace between(boolean rewound, BitSet loaded, BitSet deferred) {
        return new SnapshotPlace(rewound, loaded, deferred, 0, "");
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
