package dev.tidemark.audit.count;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts entries per bucket of time. Only stretches that straddle two buckets are read from the log. */
@Singleton
public class ActivityStore {
    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final long[] WIDTHS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
    };

    private static final String COUNTS = """
            with asked (after, until, width) as (values (?::bigint, ?::bigint, make_interval(secs => ?))),
                 stretch as materialized (
                   select t.*, first_version > after and last_version <= until
                               and date_bin(width, first_at, 'epoch') = date_bin(width, last_at, 'epoch') as whole
                     from asked, tidemark.tally t
                    where first_version <= until and last_version > after and %1$s),
                 unread (first, last) as (
                   select distinct greatest(first_version, after + 1), least(last_version, until)
                     from asked, stretch where not whole
                   union all
                   select greatest(version, after) + 1, until from asked, tidemark.tally_progress)
            select date_bin((select width from asked), at, 'epoch') as at, op, sum(entries)
              from (select first_at, op, entries from stretch where whole
                    union all
                    select counted.*
                      from unread,
                           lateral (select committed_at, op, 1 from tidemark.log
                                     where version between first and last and %1$s offset 0) counted) part (at, op, entries)
             group by 1, 2""";

    private final LogStore log;
    private final Tallies tallies;

    ActivityStore(LogStore log, Tallies tallies) {
        this.log = log;
        this.tallies = tallies;
    }

    public Activity read(Head head, Coverage coverage, RangeRequest request, int maxBuckets) {
        tallies.catchUp(head.version());
        return log.snapshot(connection -> {
            var range = request.resolve(History.of(connection, head), coverage);
            var span = Span.of(range);
            var completeFrom =
                    range.fromHorizon() && span.after() > 0 ? range.after().committedAt() : null;
            var visible = Visible.to(connection, coverage);
            var first = request.from() != null
                    ? Optional.of(request.from())
                    : TransactionStore.firstTime(connection, coverage, visible, span);
            if (first.isEmpty()) {
                return new Activity(null, null, 1, 0, completeFrom, List.of());
            }
            var last = request.to() != null
                    ? request.to().minusNanos(1)
                    : request.until() != null ? range.until().committedAt() : latest(head);
            long start = first.get().getEpochSecond();
            long end = Math.max(start, last.getEpochSecond());
            long width = width(start, end, maxBuckets);
            var counts = count(connection, visible, span, width);
            var buckets = new ArrayList<Activity.Bucket>();
            long at = Math.floorDiv(start, width) * width;
            for (; at <= end; at += width) {
                buckets.add(new Activity.Bucket(
                        Instant.ofEpochSecond(at),
                        counts.getOrDefault(at, new Counts()).perOp()));
            }
            long total = counts.values().stream().mapToLong(Counts::total).sum();
            return new Activity(buckets.get(0).at(), Instant.ofEpochSecond(at), width, total, completeFrom, buckets);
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

    private static Map<Long, Counts> count(Connection connection, Visible visible, Span span, long width)
            throws SQLException {
        var counts = new HashMap<Long, Counts>();
        try (var statement =
                        Sql.prepare(connection, COUNTS.formatted(visible.sql()), span.after(), span.until(), width);
                var rows = statement.executeQuery()) {
            while (rows.next()) {
                counts.computeIfAbsent(Sql.instant(rows, "at").getEpochSecond(), at -> new Counts())
                        .add(rows.getString("op"), rows.getLong("sum"));
            }
        }
        return counts;
    }
}
