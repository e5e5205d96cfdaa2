package dev.tidemark.log.chain;

import dev.tidemark.db.Sha256;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table's entries within one block, while they are being hashed. */
final class Segment {
    // The state is the running hash, then the last entry's version and time. The next entry's hash covers all three,
    // so a state kept in place of purged entries proves how far they reached.
    static final int VERSION_AT = Sha256.BYTES;
    static final int TIME_AT = VERSION_AT + Long.BYTES;
    static final int STATE_BYTES = TIME_AT + Long.BYTES;

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int MARK_BYTES = 4;
    private static final int MAX_MARK_OFFSET = 0xFFFF;

    final int tableId;
    final byte[] state;

    private final EntryHasher hasher;
    private final long blockVersion;
    private final JsonBuffer marks = new JsonBuffer();
    private byte @Nullable [] seed;
    private byte[] salts;
    private int index;
    private int entries;

    private Segment(int tableId, Block block, EntryHasher hasher, byte[] state, byte[] salts) {
        this.tableId = tableId;
        this.blockVersion = block.firstVersion();
        this.hasher = hasher;
        this.state = state;
        this.salts = salts;
    }

    static Segment begin(int tableId, Block block, EntryHasher hasher) {
        var segment = new Segment(tableId, block, hasher, new byte[STATE_BYTES], new byte[0]);
        segment.seed = new byte[EntryHasher.SALT_BYTES];
        RANDOM.nextBytes(segment.seed);
        return segment;
    }

    /** Ready for the first entry that was not purged, from a row of {@code chain_segment}. */
    static Segment resume(ResultSet row, Block block, EntryHasher hasher) throws SQLException {
        var segment = new Segment(
                row.getInt("table_id"),
                block,
                hasher,
                Arrays.copyOf(orEmpty(row.getBytes("resume")), STATE_BYTES),
                orEmpty(row.getBytes("salts")));
        byte[] seed = row.getBytes("seed");
        segment.seed = seed == null ? null : Arrays.copyOf(seed, EntryHasher.SALT_BYTES);
        segment.index = Math.max(0, Math.min(row.getInt("purged"), Block.MAX_ENTRIES));
        segment.entries = block.segments().stream()
                .filter(summary -> summary.table() == segment.tableId)
                .mapToInt(Block.Summary::entries)
                .sum();
        segment.marks.append(row.getBytes("marks"));
        return segment;
    }

    /** How many entries precede the next. */
    int index() {
        return index;
    }

    byte @Nullable [] seed() {
        return seed;
    }

    byte[] marks() {
        return marks.toByteArray();
    }

    /** The entries' salts, or null while the seed gives them. */
    byte @Nullable [] listedSalts() {
        return seed == null ? salts : null;
    }

    /** The salts of the next entry's fields. */
    byte[] fieldSalts(Fields fields) {
        reach(index + 1);
        return hasher.expand(salts, index * EntryHasher.SALT_BYTES, fields.count);
    }

    void add(Fields fields, EntryHasher.Commit commit, byte[] fieldSalts, Map<Integer, byte[]> redacted) {
        hasher.advance(state, fields, commit, fieldSalts, redacted);
        index++;
    }

    /** Makes the entry at this index the next, without hashing. */
    void moveTo(int next) {
        index = next;
    }

    /** Destroys the salts of these entries, and the seed that they came from. */
    void destroySalts(int from, int to) {
        reach(entries);
        seed = null;
        salts = Arrays.copyOf(salts, Math.max(to, entries) * EntryHasher.SALT_BYTES);
        Arrays.fill(salts, from * EntryHasher.SALT_BYTES, to * EntryHasher.SALT_BYTES, (byte) 0);
    }

    /** Notes the version and the start of the hash of the entry just added. */
    void mark() {
        marks.appendInt32(currentMark());
    }

    boolean matchesMark() {
        return index * MARK_BYTES <= marks.size() && markAt(index - 1) == currentMark();
    }

    /** The version that the entry at this index had when it was chained, if there was one. */
    long markedVersion(int at, long otherwise) {
        return (at + 1) * MARK_BYTES <= marks.size() ? blockVersion + (markAt(at) >>> Short.SIZE) : otherwise;
    }

    Block.Summary summary() {
        return new Block.Summary(
                tableId,
                index,
                ByteBuffer.wrap(state).getLong(VERSION_AT),
                ByteBuffer.wrap(state).getLong(TIME_AT),
                HexFormat.of().formatHex(state, 0, Sha256.BYTES));
    }

    private int currentMark() {
        int offset =
                (int) Math.max(0, Math.min(ByteBuffer.wrap(state).getLong(VERSION_AT) - blockVersion, MAX_MARK_OFFSET));
        return offset << Short.SIZE | Short.toUnsignedInt(ByteBuffer.wrap(state).getShort(0));
    }

    private int markAt(int at) {
        return ByteBuffer.wrap(marks.array()).getInt(at * MARK_BYTES);
    }

    /** Doubles, since most tables have only a few of a block's entries. */
    private void reach(int count) {
        if (salts.length < count * EntryHasher.SALT_BYTES) {
            salts = seed == null
                    ? Arrays.copyOf(salts, count * EntryHasher.SALT_BYTES)
                    : hasher.expand(seed, 0, count * 2);
        }
    }

    private static byte[] orEmpty(byte @Nullable [] value) {
        return value == null ? new byte[0] : value;
    }
}
