package dev.tidemark.feed.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.rules.condition.ValueKind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of a block, in a byte for each row. The column's least and greatest value alone rule nothing out once
 * values are spread evenly over time. So the block's values are sorted into buckets, and each row has its bucket's code.
 * A test is then made of each bucket's two ends, and only the entries in a bucket that passes are read.
 *
 * <p>Stored: the number of entries, the codes of their first and their second rows, then each bucket's two ends.
 */
final class ColumnSketch {
    /** A test of the values from one normal form to another. It may be true in vain. */
    interface BucketTest {
        boolean mayPass(String least, String greatest);
    }

    private static final byte NO_VALUE = 0;
    private static final byte NULL = 1;
    private static final byte UNSORTED = 2;
    private static final int FIRST_BUCKET = 3;
    private static final int CODES = 256;

    private final ByteBuffer stored;
    private final int entries;

    ColumnSketch(byte[] stored) {
        this.stored = ByteBuffer.wrap(stored);
        entries = this.stored.getShort();
    }

    /** The rows in which the column is null, numbered as by {@link BlockSummary#rowNumber}. */
    BitSet nulls() {
        var codes = new boolean[CODES];
        codes[NULL] = true;
        return rowsWith(codes);
    }

    /** The rows that have a value which may pass. */
    BitSet values(BucketTest test) {
        var codes = new boolean[CODES];
        codes[UNSORTED] = true;
        stored.position(Short.BYTES + 2 * entries);
        for (int code = FIRST_BUCKET; stored.hasRemaining(); code++) {
            String least = readEnd();
            String greatest = readEnd();
            codes[code] = test.mayPass(least, greatest.isEmpty() ? least : greatest);
        }
        return rowsWith(codes);
    }

    private String readEnd() {
        int length = Byte.toUnsignedInt(stored.get());
        stored.position(stored.position() + length);
        return new String(stored.array(), stored.position() - length, length, UTF_8);
    }

    private BitSet rowsWith(boolean[] codes) {
        var rows = new BitSet(2 * BlockSummary.ENTRIES);
        byte[] bytes = stored.array();
        for (int image = 0; image < 2; image++) {
            for (int entry = 0, at = Short.BYTES + image * entries; entry < entries; entry++, at++) {
                if (codes[Byte.toUnsignedInt(bytes[at])]) {
                    rows.set(BlockSummary.rowNumber(entry, image));
                }
            }
        }
        return rows;
    }

    /** Gathers one column of one block. */
    static final class Builder {
        /** One of the distinct values. */
        private static final class Value {
            final String text;
            final double magnitude;
            byte code;

            Value(String text, double magnitude, byte code) {
                this.text = text;
                this.magnitude = magnitude;
                this.code = code;
            }
        }

        private static final int BUCKETS_OF_NUMBERS = 128;

        /** Texts are longer, and mostly asked for whole, which the block's filter of values answers. */
        private static final int BUCKETS_OF_TEXTS = 32;

        /** A character takes up to three bytes, and an end's length has one. */
        private static final int MAX_SORTED_CHARS = 80;

        private static final Value NULL_VALUE = new Value("", 0, NULL);
        private static final Value UNSORTED_VALUE = new Value("", 0, UNSORTED);

        private final @Nullable ValueKind kind;
        private final Map<String, Value> distinct = new HashMap<>();
        private final @Nullable Value[] rows = new Value[2 * BlockSummary.ENTRIES];

        /** @param kind null for a column that can only be tested for null */
        Builder(@Nullable ValueKind kind) {
            this.kind = kind;
        }

        @Nullable
        ValueKind kind() {
            return kind;
        }

        void addNull(int row) {
            rows[row] = NULL_VALUE;
        }

        void add(int row, @Nullable String normalForm) {
            rows[row] = normalForm == null ? UNSORTED_VALUE : distinct.computeIfAbsent(normalForm, this::value);
        }

        void repeat(int row, int earlierRow) {
            rows[row] = rows[earlierRow];
        }

        byte[] build(int entries) {
            var ends = new ByteArrayOutputStream();
            if (kind != null) {
                sortIntoBuckets(kind, ends);
            }
            var out =
                    ByteBuffer.allocate(Short.BYTES + 2 * entries + ends.size()).putShort((short) entries);
            for (int image = 0; image < 2; image++) {
                for (int entry = 0; entry < entries; entry++) {
                    Value value = rows[BlockSummary.rowNumber(entry, image)];
                    out.put(value == null ? NO_VALUE : value.code);
                }
            }
            return out.put(ends.toByteArray()).array();
        }

        /** Without surrogates, Java's order of strings is that of code points. */
        private Value value(String text) {
            double magnitude =
                    kind != null && SummaryValues.hasMagnitude(kind) ? SummaryValues.magnitude(kind, text) : 0;
            boolean sortable = !Double.isNaN(magnitude)
                    && text.length() <= MAX_SORTED_CHARS
                    && text.codePointCount(0, text.length()) == text.length();
            return sortable ? new Value(text, magnitude, NO_VALUE) : UNSORTED_VALUE;
        }

        private void sortIntoBuckets(ValueKind sortedAs, ByteArrayOutputStream ends) {
            boolean numbers = SummaryValues.hasMagnitude(sortedAs);
            // The kind's own comparison parses both values each time, so it only breaks ties.
            Comparator<String> exactly = numbers ? sortedAs::compare : Comparator.naturalOrder();
            var sorted = distinct.values().stream()
                    .filter(value -> value.code != UNSORTED)
                    .sorted(Comparator.<Value>comparingDouble(value -> value.magnitude)
                            .thenComparing(value -> value.text, exactly))
                    .toList();
            int buckets = Math.min(sorted.size(), numbers ? BUCKETS_OF_NUMBERS : BUCKETS_OF_TEXTS);
            for (int bucket = 0; bucket < buckets; bucket++) {
                var members = sorted.subList(bucket * sorted.size() / buckets, (bucket + 1) * sorted.size() / buckets);
                for (Value member : members) {
                    member.code = (byte) (FIRST_BUCKET + bucket);
                }
                writeEnd(members.get(0).text, ends);
                writeEnd(members.size() == 1 ? "" : members.get(members.size() - 1).text, ends);
            }
        }

        private static void writeEnd(String text, ByteArrayOutputStream ends) {
            byte[] bytes = text.getBytes(UTF_8);
            ends.write(bytes.length);
            ends.writeBytes(bytes);
        }
    }
}
