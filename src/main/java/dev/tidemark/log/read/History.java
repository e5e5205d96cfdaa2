package dev.tidemark.log.read;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Departure;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks marks against the commits and horizons of one snapshot: the one that goes on to read the entries. */
public final class History {
    private final Connection connection;
    private final Head head;

    private History(Connection connection, Head head) {
        this.connection = connection;
        this.head = head;
    }

    /** Refuses a snapshot that lacks the head, as after a failover since the head was sealed. */
    public static History of(Connection connection, Head head) throws SQLException {
        var history = new History(connection, head);
        if (!history.hasCommit(Mark.of(head))) {
            throw new ApiException(ErrorCode.UNAVAILABLE, "The database has just changed over.", "Try again.");
        }
        return history;
    }

    public static ApiException diverged() {
        return new ApiException(
                ErrorCode.TOKEN_DIVERGED,
                "The token names a commit that this database does not have, as happens after a restore.",
                "Reload what you hold, and start again without it.");
    }

    public static ApiException expired() {
        return new ApiException(
                ErrorCode.TOKEN_EXPIRED,
                "Changes after this token have been purged.",
                "Reload what you hold, and go on from a new token of GET /v1/token.");
    }

    public static ApiException incomplete(Mark horizon) {
        return new ApiException(
                ErrorCode.HISTORY_INCOMPLETE,
                "Changes up to " + Times.format(horizon.committedAt()) + " have been purged.",
                "Ask for a later time. Lists also take partial=true, for all that is kept.");
    }

    /** For a reader that needs entries in the database. The code is that of a token or of a time. */
    public static ApiException archived(ErrorCode code, Mark horizon) {
        return new ApiException(
                code,
                "Changes up to " + Times.format(horizon.committedAt())
                        + " are in the archive, which this call does not read.",
                "Ask for a later time, or read them with GET /v1/changes. Lists also take partial=true.");
    }

    /** The 410 for a reader of these tables that is before their {@link #horizon}. */
    public ApiException beforeHorizon(@Nullable List<Integer> tableIds, ErrorCode code) throws SQLException {
        Mark horizon = horizon(tableIds);
        if (horizon.isAfter(purged(tableIds))) {
            return archived(code, horizon);
        }
        return code == ErrorCode.TOKEN_EXPIRED ? expired() : incomplete(horizon);
    }

    public Head head() {
        return head;
    }

    /** Whether the mark lies in this history, at or before the head. */
    public boolean knows(Mark mark) throws SQLException {
        return mark.version() < head.version()
                ? hasCommit(mark)
                : mark.endOfVersion().equals(Mark.of(head));
    }

    /** Throws {@code token_diverged}. */
    public Mark requireKnown(Mark mark) throws SQLException {
        if (!knows(mark)) {
            throw diverged();
        }
        return mark;
    }

    /** Throws {@code token_diverged}, or {@code token_expired} if these tables (null: any) have a later {@link #horizon}. */
    public Mark requireValid(Mark mark, @Nullable List<Integer> tableIds) throws SQLException {
        requireKnown(mark);
        if (horizon(tableIds).isAfter(mark)) {
            throw beforeHorizon(tableIds, ErrorCode.TOKEN_EXPIRED);
        }
        return mark;
    }

    /** The newest entry purged from the scope, or the origin. */
    public Mark horizonOf(Coverage coverage) throws SQLException {
        Mark horizon = purged(coverage.tableIds());
        for (Departure departure : coverage.departed().values()) {
            horizon = horizon.max(departure.limit(purged(List.of(departure.tableId()))));
        }
        return horizon;
    }

    /** The newest entry of any of these tables (null: all) that has left the database, purged or archived, or the origin. */
    public Mark horizon(@Nullable List<Integer> tableIds) throws SQLException {
        return newestIn("database_horizon", tableIds);
    }

    private Mark purged(@Nullable List<Integer> tableIds) throws SQLException {
        return newestIn("horizon", tableIds);
    }

    private Mark newestIn(String horizons, @Nullable List<Integer> tableIds) throws SQLException {
        return Sql.first(
                        connection,
                        """
                        select version, position, committed_at from tidemark.%s
                         where ? or table_id = any (?)
                         order by version desc, position desc limit 1""".formatted(horizons),
                        LogSql::mark,
                        tableIds == null,
                        LogStore.array(tableIds == null ? List.of() : tableIds))
                .orElse(Mark.ORIGIN);
    }

    /**
     * The end of the last commit before the time, or the origin. A purged commit has no entries and a horizon's commit
     * is kept, so the result is before a horizon exactly if the time is not after it.
     */
    public Mark lastBefore(Instant time) throws SQLException {
        return Sql.first(connection, """
                        select version, committed_at from tidemark.commit
                         where committed_at <= ? order by committed_at desc limit 1""", LogSql::endOfCommit, lastMicroBefore(time))
                .orElse(Mark.ORIGIN)
                .max(ArchivedCommits.lastBy(connection, lastMicroBefore(time)))
                .min(Mark.of(head));
    }

    /** The end of the first commit at or after the time. */
    public Optional<Mark> firstFrom(Instant time) throws SQLException {
        var inDatabase = Sql.first(connection, """
                        select version, committed_at from tidemark.commit
                         where committed_at > ? order by committed_at limit 1""", LogSql::endOfCommit, lastMicroBefore(time));
        return Stream.concat(
                        inDatabase.stream(), ArchivedCommits.firstAfter(connection, lastMicroBefore(time)).stream())
                .reduce(Mark::min)
                .filter(mark -> mark.version() <= head.version());
    }

    /**
     * Commit times rise with versions, and the first commit after a restore is kept for ever. So a purged commit's time
     * lies between those of its kept neighbours, and a time from a lost future does not.
     */
    private boolean hasCommit(Mark mark) throws SQLException {
        if (mark.version() == 0) {
            return mark.committedMicros() == 0;
        }
        return Sql.one(connection, """
                select coalesce((
                  select case when next.version = asked.version then next.committed_at = asked.at
                              else next.committed_at > asked.at
                                   and asked.at > coalesce((select committed_at from tidemark.commit
                                                             where version < asked.version
                                                             order by version desc limit 1), '-infinity') end
                    from tidemark.commit next
                   where next.version >= asked.version order by next.version limit 1), false)
                  from (values (?::bigint, ?::timestamptz)) asked (version, at)""", row -> row.getBoolean(1), mark.version(), mark.committedAt());
    }

    /** The driver would round a finer time to the nearest microsecond, which may be the wrong way. */
    private static Instant lastMicroBefore(Instant time) {
        return Times.instant(Times.micros(time.minusNanos(1)));
    }
}
