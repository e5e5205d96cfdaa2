package dev.tidemark.log.count;

import dev.tidemark.log.read.Range;

/** Whole transactions: the versions after one and up to another. A transaction belongs to the range that holds its end. */
public record Span(long after, long until) {
    public static Span of(Range range) {
        return new Span(
                range.keptAfter().position().wholeVersion(),
                range.until().position().wholeVersion());
    }
}
