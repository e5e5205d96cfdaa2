package dev.tidemark.log.chain;

import dev.tidemark.db.Sha256;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The chain's links and segments. Whatever writes needs {@link #lock} first, in a read-committed transaction. */
final class ChainStore {
    interface LinkAction {
        void accept(Link link) throws SQLException;
    }

    private static final int LINKS_PER_QUERY = 200;

    private final Connection connection;

    ChainStore(Connection connection) {
        this.connection = connection;
    }

    void lock() throws SQLException {
        Sql.execute(connection, "lock table tidemark.chain_lock in exclusive mode");
    }

    Link last() throws SQLException {
        return first("order by link desc").orElse(Link.ORIGIN);
    }

    Optional<Link> byNumber(long number) throws SQLException {
        return first("where link = ?", number);
    }

    /** Where the last block ends. */
    Position covered() throws SQLException {
        return first("where kind = 'block' order by ref desc, link desc")
                .map(link -> link.read(Block.class).until())
                .orElse(Block.START);
    }

    boolean hasCommit(String incarnation, Mark mark) throws SQLException {
        return Sql.one(
                connection,
                "select exists (select from tidemark.commit where version = ? and committed_at = ? and "
                        + Epoch.INCARNATION + " = ?)",
                row -> row.getBoolean(1),
                mark.version(),
                mark.committedAt(),
                incarnation);
    }

    /** The block that covers a place. */
    Link blockAt(Position place) throws SQLException {
        // A large transaction has many blocks with the same ref, so they are told apart by their bodies.
        return first("""
                        where kind = 'block' and ref >= ?
                          and (ref > ? or (body::json -> 'until' ->> 'position')::integer >= ?)
                        order by ref, link""", place.version(), place.version(), place.position())
                .orElseThrow(() -> new Tampering("No block covers version " + place.version() + ".", place.version()));
    }

    void forEachLink(LinkAction action) throws SQLException {
        long after = Long.MIN_VALUE;
        List<Link> links;
        do {
            links = Sql.list(
                    connection,
                    "select * from tidemark.chain where link > ? order by link limit ?",
                    ChainStore::link,
                    after,
                    LINKS_PER_QUERY);
            for (var link : links) {
                action.accept(link);
                after = link.number();
            }
        } while (links.size() == LINKS_PER_QUERY);
    }

    /** How far the table's entries are on record as purged. */
    long purgedVersion(int tableId) throws SQLException {
        return first("where kind = 'purge' and ref = ? order by link desc", tableId)
                .map(link -> link.read(PurgeRecord.class).version())
                .orElse(0L);
    }

    List<Link> removalsAfter(long number, int limit) throws SQLException {
        return Sql.list(
                connection,
                "select * from tidemark.chain where kind in ('purge', 'erasure') and link > ? order by link limit ?",
                ChainStore::link,
                number,
                limit);
    }

    /** The rows that have no link yet, as id and hash. Ids can commit out of order, so it looks at all of them. */
    List<Map.Entry<Long, String>> unlinked(Subject subject, int limit) throws SQLException {
        return Sql.list(
                connection,
                """
                select s.id, %s from %s s
                 where not exists (select from tidemark.chain where kind = ? and ref = s.id)
                 order by s.id limit ?""".formatted(subject.hashSql, subject.table),
                row -> Map.entry(row.getLong(1), row.getString(2)),
                subject.kind,
                limit);
    }

    Link append(String kind, long ref, String body) throws SQLException {
        var link = last().followedBy(kind, ref, body);
        Sql.update(
                connection,
                "insert into tidemark.chain values (?, ?, ?, ?, ?)",
                link.number(),
                kind,
                ref,
                body,
                HexFormat.of().parseHex(link.hash()));
        return link;
    }

    /** Those of a block's segments that still have entries, each ready for its first. */
    Map<Integer, Segment> segments(Link link, Block block, EntryHasher hasher) throws SQLException {
        return Sql.map(
                connection,
                "select * from tidemark.chain_segment where link = ? and table_id = any(?)",
                row -> row.getInt("table_id"),
                row -> Segment.resume(row, block, hasher),
                link.number(),
                block.segments().stream().mapToInt(Block.Summary::table).toArray());
    }

    void insertSegments(Link link, Collection<Segment> segments) throws SQLException {
        // A row is in the way only if somebody cut links off the chain, which must not stop it from growing.
        try (var insert = connection.prepareStatement("""
                insert into tidemark.chain_segment (link, table_id, last_version, seed, purged, marks)
                values (?, ?, ?, ?, 0, ?)
                on conflict (table_id, link) do update
                  set last_version = excluded.last_version, seed = excluded.seed, marks = excluded.marks,
                      salts = null, purged = 0, resume = null""")) {
            for (var segment : segments) {
                insert.setLong(1, link.number());
                insert.setInt(2, segment.tableId);
                insert.setLong(3, segment.summary().version());
                insert.setBytes(4, segment.seed());
                insert.setBytes(5, segment.marks());
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    void saveSalts(Link link, Segment segment) throws SQLException {
        Sql.update(
                connection,
                "update tidemark.chain_segment set seed = ?, salts = ? where link = ? and table_id = ?",
                segment.seed(),
                segment.listedSalts(),
                link.number(),
                segment.tableId);
    }

    /** A hash of an erasure's redactions. */
    String hashRedactions(long link) throws SQLException {
        var digest = Sha256.create();
        try (var statement = Sql.prepare(connection, """
                select int8send(version) || int4send(position) || int4send(field) || int4send(length(commitment)) || commitment
                  from tidemark.chain_redaction where link = ? order by version, position, field""", link)) {
            statement.setFetchSize(Block.MAX_ENTRIES);
            try (var rows = statement.executeQuery()) {
                while (rows.next()) {
                    digest.update(rows.getBytes(1));
                }
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    long now() throws SQLException {
        return Times.micros(Sql.one(connection, "select clock_timestamp() as at", row -> Sql.instant(row, "at")));
    }

    private Optional<Link> first(String clauses, Object... params) throws SQLException {
        return Sql.first(connection, "select * from tidemark.chain " + clauses + " limit 1", ChainStore::link, params);
    }

    private static Link link(ResultSet row) throws SQLException {
        return new Link(
                row.getLong("link"),
                row.getString("kind"),
                row.getLong("ref"),
                row.getString("body"),
                HexFormat.of().formatHex(row.getBytes("hash")));
    }
}
