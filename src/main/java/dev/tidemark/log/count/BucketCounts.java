package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** Counts entries per bucket of time. Only stretches that straddle two buckets or a horizon are read from the log. */
public final class BucketCounts {
    private static final String COUNTS = """
            with asked (after, until, width) as (values (?::bigint, ?::bigint, make_interval(secs => ?))),
                 stretch as materialized (
                   select t.*, first_version > after and last_version <= until
                               and date_bin(width, first_at, 'epoch') = date_bin(width, last_at, 'epoch')
                               and not exists (select from tidemark.database_horizon
                                                where version >= first_version and version < last_version) as whole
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
                                     where version between first and last and %2$s offset 0) counted) part (at, op, entries)
             group by 1, 2""";

    private BucketCounts() {}

    /** By the epoch second at which a bucket of {@code width} seconds starts. */
    public static Map<Long, Counts> read(Connection connection, Visible visible, Span span, long width)
            throws SQLException {
        var counts = new HashMap<Long, Counts>();
        Sql.forEach(
                connection,
                COUNTS.formatted(visible.kept("t", "last_version"), visible.entries()),
                row -> counts.computeIfAbsent(Sql.instant(row, "at").getEpochSecond(), at -> new Counts())
                        .add(row.getString("op"), row.getLong("sum")),
                span.after(),
                span.until(),
                width);
        return counts;
    }
}
