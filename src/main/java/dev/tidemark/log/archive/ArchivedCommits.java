package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.LongStream;

/** The commits of archived entries, which are packed. One that still has entries in the log is in {@code tidemark.commit} too. */
public final class ArchivedCommits {
    private static final int PER_PACK = 256;
    private static final String UNPACKED =
            "unnest(p.versions, p.committed_at, p.sealed_at, p.entries) c (version, committed_at, sealed_at, entries)";

    /** Shaped like {@code tidemark.commit}: those from one version to another, which are its parameters. */
    public static final String BETWEEN = """
            select c.* from (values (?::bigint, ?::bigint)) asked (first, last), tidemark.archive_commits p, %s
             where pack between first / %2$s and last / %2$s and version between first and last""".formatted(UNPACKED, PER_PACK);

    private ArchivedCommits() {}

    /** The caller holds the cleanup's lock. */
    public static void add(Connection connection, long[] versions) throws SQLException {
        Sql.update(
                connection,
                """
                insert into tidemark.archive_commits as old
                select version / %s, min(committed_at), array_agg(version order by version), array_agg(committed_at order by version),
                       array_agg(sealed_at order by version), array_agg(entries order by version)
                  from (select version, committed_at, sealed_at, entries from tidemark.commit where version = any (?)
                        union
                        select c.* from tidemark.archive_commits p, %s where pack = any (?)) known
                 group by 1
                on conflict (pack) do update
                  set first_at = excluded.first_at, versions = excluded.versions, committed_at = excluded.committed_at,
                      sealed_at = excluded.sealed_at, entries = excluded.entries
                  where old.versions <> excluded.versions""".formatted(PER_PACK, UNPACKED),
                versions,
                LongStream.of(versions)
                        .map(version -> version / PER_PACK)
                        .distinct()
                        .toArray());
    }

    /** Gives a commit its own row again, as a horizon's needs. */
    public static void unpack(Connection connection, long version) throws SQLException {
        Sql.update(
                connection,
                "insert into tidemark.commit select *, false from (" + BETWEEN + ") packed on conflict do nothing",
                version,
                version);
    }

    /** Deletes the packs that end before every file. The caller holds the cleanup's lock. */
    public static void dropUnused(Connection connection) throws SQLException {
        Sql.update(connection, """
                delete from tidemark.archive_commits
                 where pack < (select coalesce(min(first_version), 9223372036854775807) / %s
                                 from tidemark.archive_horizon h,
                                      lateral (select first_version from tidemark.archive_file where table_id = h.table_id
                                                order by last_version, last_position limit 1) oldest)""".formatted(PER_PACK));
    }

    /** The end of the last one committed at or before the time, or the origin. */
    public static Mark lastBy(Connection connection, Instant time) throws SQLException {
        return first(
                        connection,
                        "first_at <= ? order by first_at desc",
                        "committed_at <= ? order by version desc",
                        time,
                        time)
                .orElse(Mark.ORIGIN);
    }

    public static Optional<Mark> firstAfter(Connection connection, Instant time) throws SQLException {
        return first(connection, """
                first_at >= coalesce((select max(first_at) from tidemark.archive_commits where first_at <= ?), '-infinity')
                order by first_at""", "committed_at > ? order by version", time, time);
    }

    /** The end of the last one up to the version that was sealed before the time, or the origin. */
    public static Mark lastSealed(Connection connection, long version, Instant before) throws SQLException {
        return first(
                        connection,
                        "pack <= ? order by pack desc",
                        "version <= ? and sealed_at < ? order by version desc",
                        version / PER_PACK,
                        version,
                        before)
                .orElse(Mark.ORIGIN);
    }

    /** The end of the last one up to the version, or the origin. */
    public static Mark atOrBefore(Connection connection, long version) throws SQLException {
        return first(
                        connection,
                        "pack <= ? order by pack desc",
                        "version <= ? order by version desc",
                        version / PER_PACK,
                        version)
                .orElse(Mark.ORIGIN);
    }

    /** Goes through some packs in order, until one has such a commit. */
    private static Optional<Mark> first(Connection connection, String packs, String commits, Object... params)
            throws SQLException {
        return Sql.first(
                connection,
                """
                select found.* from (select * from tidemark.archive_commits where %s offset 0) p,
                       lateral (select version, c.committed_at from %s where %s limit 1) found limit 1""".formatted(packs, UNPACKED, commits),
                row -> Mark.endOf(row.getLong("version"), Sql.instant(row, "committed_at")),
                params);
    }
}
