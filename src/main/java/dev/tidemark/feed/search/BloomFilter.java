package dev.tidemark.feed.search;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A set that can only say "perhaps" or "no". How many distinct items a block of entries has is not known beforehand, so
 * the filter is filled at its largest size and then folded in halves for as long as it stays sparse.
 */
final class BloomFilter {
    /** How many bits an item sets, and the share of set bits that a stored filter may have. */
    enum Kind {
        /** A text has several runs, all of which must pass, so each may pass in vain about one time in eight. */
        TEXT_RUNS(2, 0.45),
        /** A value is asked for alone, and passes in vain less than once in a hundred. */
        WHOLE_VALUES(5, 0.35);

        private final int bitsPerItem;
        private final double maxFill;

        Kind(int bitsPerItem, double maxFill) {
            this.bitsPerItem = bitsPerItem;
            this.maxFill = maxFill;
        }

        boolean mayHold(byte[] stored, long item) {
            long hash = spread(item);
            for (int i = 0; i < bitsPerItem; i++) {
                int bit = bit(hash, i) & (stored.length * Byte.SIZE - 1);
                if (((stored[bit >>> 3] >> (bit & 7)) & 1) == 0) {
                    return false;
                }
            }
            return true;
        }
    }

    private static final int MAX_WORDS = 1 << 16;

    private final Kind kind;
    private final long[] words = new long[MAX_WORDS];

    BloomFilter(Kind kind) {
        this.kind = kind;
    }

    void add(long item) {
        long hash = spread(item);
        for (int i = 0; i < kind.bitsPerItem; i++) {
            int bit = bit(hash, i) & (MAX_WORDS * Long.SIZE - 1);
            words[bit >>> 6] |= 1L << bit;
        }
    }

    /** The stored form. The filter is empty afterwards. */
    byte[] drain() {
        int size = MAX_WORDS;
        // One that is nearly full rules nothing out, however large it is.
        double limit = fillIfFolded(size) > 0.95 ? 1 : kind.maxFill;
        for (; size > 1 && fillIfFolded(size) <= limit; size /= 2) {
            for (int word = 0; word < size / 2; word++) {
                words[word] |= words[word + size / 2];
            }
        }
        var stored = ByteBuffer.allocate(size * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        stored.asLongBuffer().put(words, 0, size);
        Arrays.fill(words, 0);
        return stored.array();
    }

    private double fillIfFolded(int size) {
        int half = size / 2;
        long set = 0;
        for (int word = 0; word < half; word++) {
            set += Long.bitCount(words[word] | words[word + half]);
        }
        return (double) set / (half * Long.SIZE);
    }

    private static int bit(long hash, int number) {
        return (int) hash + number * ((int) (hash >>> 32) | 1);
    }

    /** Items differ in few bits, and a filter uses only the low ones of a hash. */
    private static long spread(long item) {
        long mixed = (item ^ (item >>> 32)) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 29)) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 32);
    }
}
