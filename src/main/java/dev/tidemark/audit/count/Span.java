package dev.tidemark.audit.count;

import dev.tidemark.audit.chain.Versions;
import dev.tidemark.log.read.Range;

/** Whole transactions: the versions after one and up to another. A transaction belongs to the range that holds its end. */
public record Span(long after, long until) {
    public static Span of(Range range) {
        return new Span(
                Versions.wholeAt(range.after().position()),
                Versions.wholeAt(range.until().position()));
    }
}
