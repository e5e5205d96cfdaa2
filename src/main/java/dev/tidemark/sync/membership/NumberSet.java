package dev.tidemark.sync.membership;

import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;

/** An immutable set of non-negative numbers, such as table ids or the versions at which a row is visible. It is stored as runs. */
public final class NumberSet {
    public static final NumberSet NONE = new NumberSet(new long[0]);
    static final NumberSet ALL = from(0);

    /** Rising. The set starts at the first, stops before the second, starts again at the third, and so on. */
    private final long[] edges;

    private NumberSet(long[] edges) {
        this.edges = edges;
    }

    public static NumberSet read(ByteBuffer in) {
        long[] edges = new long[(int) Varints.read(in)];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = (i == 0 ? 0 : edges[i - 1]) + Varints.read(in);
        }
        return new NumberSet(edges);
    }

    public static NumberSet of(long number) {
        return between(number, number);
    }

    public static NumberSet of(LongStream numbers) {
        long[] sorted = numbers.sorted().toArray();
        long[] edges = new long[sorted.length * 2];
        int size = 0;
        for (long number : sorted) {
            if (size == 0 || edges[size - 1] < number) {
                edges[size] = number;
                size += 2;
            }
            edges[size - 1] = number + 1;
        }
        return new NumberSet(Arrays.copyOf(edges, size));
    }

    static NumberSet from(long first) {
        return new NumberSet(new long[] {first});
    }

    /** Both ends are included. */
    public static NumberSet between(long first, long last) {
        return first > last ? NONE : new NumberSet(new long[] {first, last + 1});
    }

    public void write(ByteBuffer out) {
        Varints.write(edges.length, out);
        for (int i = 0; i < edges.length; i++) {
            Varints.write(edges[i] - (i == 0 ? 0 : edges[i - 1]), out);
        }
    }

    public int edgeCount() {
        return edges.length;
    }

    public boolean isEmpty() {
        return edges.length == 0;
    }

    public boolean contains(long number) {
        return edgesUpTo(number) % 2 == 1;
    }

    /** Whether some numbers from {@code first} to {@code last} are in the set and others are not. */
    public boolean variesWithin(long first, long last) {
        return edgesUpTo(first) < edgesUpTo(last);
    }

    /** Where the set starts or stops, after {@code first} and up to {@code last}. */
    LongStream edgesWithin(long first, long last) {
        return Arrays.stream(edges, edgesUpTo(first), edgesUpTo(Math.max(first, last)));
    }

    /** The lowest number of a set that is not empty. */
    public long first() {
        return edges[0];
    }

    /** The numbers of a finite set. */
    public LongStream stream() {
        return LongStream.range(0, edges.length / 2)
                .flatMap(run -> LongStream.range(edges[(int) run * 2], edges[(int) run * 2 + 1]));
    }

    public NumberSet or(NumberSet other) {
        return isEmpty() ? other : other.isEmpty() ? this : combine(other, (mine, theirs) -> mine || theirs);
    }

    public NumberSet and(NumberSet other) {
        return equals(ALL) ? other : other.equals(ALL) ? this : combine(other, (mine, theirs) -> mine && theirs);
    }

    public NumberSet without(NumberSet other) {
        return isEmpty() || other.isEmpty() ? this : combine(other, (mine, theirs) -> mine && !theirs);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof NumberSet spans && Arrays.equals(edges, spans.edges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(edges);
    }

    private int edgesUpTo(long number) {
        int found = Arrays.binarySearch(edges, number);
        return found >= 0 ? found + 1 : -found - 1;
    }

    private NumberSet combine(NumberSet other, BiPredicate<Boolean, Boolean> keep) {
        long[] merged = new long[edges.length + other.edges.length];
        int size = 0;
        int mine = 0;
        int theirs = 0;
        while (mine < edges.length || theirs < other.edges.length) {
            long edge = Math.min(edgeAt(mine), other.edgeAt(theirs));
            mine += edgeAt(mine) == edge ? 1 : 0;
            theirs += other.edgeAt(theirs) == edge ? 1 : 0;
            if (keep.test(mine % 2 == 1, theirs % 2 == 1) != (size % 2 == 1)) {
                merged[size++] = edge;
            }
        }
        return new NumberSet(Arrays.copyOf(merged, size));
    }

    private long edgeAt(int index) {
        return index < edges.length ? edges[index] : Long.MAX_VALUE;
    }
}
