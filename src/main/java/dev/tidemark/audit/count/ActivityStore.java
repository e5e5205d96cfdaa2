package dev.tidemark.audit.count;

import dev.tidemark.log.Head;
import dev.tidemark.log.count.BucketCounts;
import dev.tidemark.log.count.Counts;
import dev.tidemark.log.count.Span;
import dev.tidemark.log.count.Tallies;
import dev.tidemark.log.count.TransactionStore;
import dev.tidemark.log.count.Visible;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lays out the buckets of an activity chart, and fills them. */
@Singleton
public class ActivityStore {
    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final long[] WIDTHS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
    };

    private final LogStore log;
    private final GapStore gaps;
    private final Tallies tallies;

    ActivityStore(LogStore log, GapStore gaps, Tallies tallies) {
        this.gaps = gaps;
        this.log = log;
        this.tallies = tallies;
    }

    public Activity read(Head head, Coverage coverage, RangeRequest request, int maxBuckets) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var range = request.resolve(
                    History.of(connection, head),
                    coverage,
                    gaps.in(connection, head).inDatabase());
            var span = Span.of(range);
            var completeFrom = request.completeFrom(range);
            var visible = Visible.to(connection, coverage, range.horizon());
            var first = request.from() != null
                    ? Optional.of(request.from())
                    : TransactionStore.firstTime(connection, coverage, visible, span);
            if (first.isEmpty()) {
                return new Activity(null, null, 1, 0, completeFrom, List.of(), range.namedGaps());
            }
            var last = request.to() != null
                    ? request.to().minusNanos(1)
                    : request.until() != null ? range.until().committedAt() : latest(head);
            long start = first.get().getEpochSecond();
            long end = Math.max(start, last.getEpochSecond());
            long width = width(start, end, maxBuckets);
            var counts = BucketCounts.read(connection, visible, span, width);
            var buckets = new ArrayList<Activity.Bucket>();
            long at = Math.floorDiv(start, width) * width;
            for (; at <= end; at += width) {
                buckets.add(new Activity.Bucket(
                        Instant.ofEpochSecond(at),
                        counts.getOrDefault(at, new Counts()).perOp()));
            }
            long total = counts.values().stream().mapToLong(Counts::total).sum();
            return new Activity(
                    buckets.get(0).at(),
                    Instant.ofEpochSecond(at),
                    width,
                    total,
                    completeFrom,
                    buckets,
                    range.namedGaps());
        });
    }

    private static Instant latest(Head head) {
        return head.committedAt().isAfter(head.checkedAt()) ? head.committedAt() : head.checkedAt();
    }

    /** The narrowest round width that needs no more than so many buckets. Two always suffice. */
    private static long width(long start, long end, int maxBuckets) {
        long width = 0;
        for (int step = 0;
                width == 0 || Math.floorDiv(end, width) - Math.floorDiv(start, width) >= maxBuckets;
                step++) {
            width = step < WIDTHS.length ? WIDTHS[step] : DAY << (step - WIDTHS.length);
        }
        return width;
    }
}
