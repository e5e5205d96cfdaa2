package dev.tidemark.sync;

import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;

/** An immutable set of non-negative numbers, kept as runs: the versions at which a row is visible, or some ids. */
final class Spans {
    static final Spans NONE = new Spans(new long[0]);
    static final Spans ALL = from(0);

    /** Rising. The set starts at the first, stops before the second, starts again at the third, and so on. */
    private final long[] edges;

    private Spans(long[] edges) {
        this.edges = edges;
    }

    static Spans read(ByteBuffer in) {
        long[] edges = new long[(int) Varints.read(in)];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = (i == 0 ? 0 : edges[i - 1]) + Varints.read(in);
        }
        return new Spans(edges);
    }

    static Spans of(long number) {
        return between(number, number);
    }

    static Spans of(LongStream numbers) {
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
        return new Spans(Arrays.copyOf(edges, size));
    }

    static Spans from(long first) {
        return new Spans(new long[] {first});
    }

    /** Both ends are included. */
    static Spans between(long first, long last) {
        return first > last ? NONE : new Spans(new long[] {first, last + 1});
    }

    void write(ByteBuffer out) {
        Varints.write(edges.length, out);
        for (int i = 0; i < edges.length; i++) {
            Varints.write(edges[i] - (i == 0 ? 0 : edges[i - 1]), out);
        }
    }

    int edgeCount() {
        return edges.length;
    }

    boolean isEmpty() {
        return edges.length == 0;
    }

    boolean contains(long number) {
        return edgesUpTo(number) % 2 == 1;
    }

    /** Whether some numbers from {@code first} to {@code last} are in the set and others are not. */
    boolean variesWithin(long first, long last) {
        return edgesUpTo(first) < edgesUpTo(last);
    }

    boolean containsAll(long first, long last) {
        return contains(first) && !variesWithin(first, last);
    }

    boolean containsAny(long first, long last) {
        return first <= last && (contains(first) || variesWithin(first, last));
    }

    /** The lowest number of a set that is not empty. */
    long first() {
        return edges[0];
    }

    /** The numbers of a finite set. */
    LongStream stream() {
        return LongStream.range(0, edges.length / 2)
                .flatMap(run -> LongStream.range(edges[(int) run * 2], edges[(int) run * 2 + 1]));
    }

    Spans or(Spans other) {
        return isEmpty() ? other : other.isEmpty() ? this : combine(other, (mine, theirs) -> mine || theirs);
    }

    Spans and(Spans other) {
        return equals(ALL) ? other : other.equals(ALL) ? this : combine(other, (mine, theirs) -> mine && theirs);
    }

    Spans without(Spans other) {
        return isEmpty() || other.isEmpty() ? this : combine(other, (mine, theirs) -> mine && !theirs);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Spans spans && Arrays.equals(edges, spans.edges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(edges);
    }

    private int edgesUpTo(long number) {
        int found = Arrays.binarySearch(edges, number);
        return found >= 0 ? found + 1 : -found - 1;
    }

    private Spans combine(Spans other, BiPredicate<Boolean, Boolean> keep) {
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
        return new Spans(Arrays.copyOf(merged, size));
    }

    private long edgeAt(int index) {
        return index < edges.length ? edges[index] : Long.MAX_VALUE;
    }
}
