package dev.tidemark.log.archive.file;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Op;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * What entries can be looked up by, each as a hash: their row, actor, operation and changed columns. The database keeps
 * a Bloom filter of them for each file and row group, so these hashes must never change. All bits of a term lie in one
 * word of the filter, so that PostgreSQL tests it without loading the rest.
 */
public final class Terms {
    /** An insert that names the row's previous key. */
    public static final long KEY_CHANGE = of('K', new byte[0]);

    private static final int BITS_SET = 6;
    private static final int MIN_WORDS = 8;

    private Terms() {}

    public static long row(UUID rowId) {
        return mix(mix(rowId.getMostSignificantBits()) + rowId.getLeastSignificantBits());
    }

    public static long actor(byte[] name) {
        return of('A', name);
    }

    public static long op(Op op) {
        return mix(-op.code());
    }

    public static long changed(String column) {
        return of('C', column.getBytes(StandardCharsets.UTF_8));
    }

    /** Modulo the number of words, this is the term's word. */
    public static int place(long term) {
        return (int) (term >>> 33);
    }

    public static long bits(long term) {
        long bits = 0;
        long choice = mix(term);
        for (int i = 0; i < BITS_SET; i++, choice >>>= 6) {
            bits |= 1L << (choice & 63);
        }
        return bits;
    }

    /** Each once. */
    static long[] of(List<ArchivedEntry> entries) {
        var terms = LongStream.builder();
        var changedLists = new HashSet<ByteBuffer>();
        for (var entry : entries) {
            terms.add(op(entry.op()));
            if (entry.rowId() != null) {
                terms.add(row(entry.rowId()));
            }
            if (entry.actor() != null) {
                terms.add(actor(entry.actor()));
            }
            if (entry.previousKey() != null) {
                terms.add(KEY_CHANGE);
            }
            if (entry.changed() != null && changedLists.add(ByteBuffer.wrap(entry.changed()))) {
                Stream.of(StoredJson.read(new String(entry.changed(), StandardCharsets.UTF_8), String[].class))
                        .forEach(name -> terms.add(changed(name)));
            }
        }
        return distinct(terms.build().toArray());
    }

    /** A stream's {@code distinct} would box each. */
    static long[] distinct(long[] terms) {
        Arrays.sort(terms);
        return IntStream.range(0, terms.length)
                .filter(i -> i == 0 || terms[i] != terms[i - 1])
                .mapToLong(i -> terms[i])
                .toArray();
    }

    static ByteBuffer filter(long[] terms, int bitsPerTerm) {
        int words = Math.max(MIN_WORDS, terms.length * bitsPerTerm / Long.SIZE);
        var filter = ByteBuffer.allocate(words * Long.BYTES);
        for (long term : terms) {
            int at = place(term) % words * Long.BYTES;
            filter.putLong(at, filter.getLong(at) | bits(term));
        }
        return filter;
    }

    private static long of(char kind, byte[] text) {
        var checksum = new CRC32C();
        checksum.update(text);
        return mix(((long) kind << Integer.SIZE) | checksum.getValue());
    }

    /** The finaliser of SplitMix64. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
