package dev.tidemark.log.chain;

import dev.tidemark.catalog.Horizon;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The first pass of a verification: the links themselves, and the shapes, events, purges and erasures behind them. */
final class LinkCheck {
    private final Connection connection;
    private final ChainStore store;
    private final Map<Integer, PurgeRecord> purges = new HashMap<>();
    private Link previous = Link.ORIGIN;
    private Position covered = Block.START;

    LinkCheck(Connection connection) {
        this.connection = connection;
        store = new ChainStore(connection);
    }

    /** Each table's furthest purge, filled in by {@link #run}. */
    Map<Integer, PurgeRecord> purges() {
        return purges;
    }

    void run(@Nullable Digest digest) throws SQLException {
        checkDigest(digest);
        store.forEachLink(link -> {
            check(link);
            previous = link;
            checkDigest(digest);
        });
        if (digest != null && previous.number() < digest.link()) {
            throw new Tampering(
                    "The chain ends before the digest: the log was cut short or restored, or the digest is from another database.",
                    covered.wholeVersion() + 1);
        }
        for (var subject : Subject.values()) {
            checkRows(subject);
        }
        checkShapesCameInTime();
        checkHorizons();
        var stray = Sql.first(connection, """
                select min(version) from tidemark.log
                 where version > (select coalesce(max(version), 0) from tidemark.commit) and version > ?""", row -> row.getObject(1, Long.class), covered.version());
        if (stray.isPresent()) {
            throw new Tampering("Version " + stray.get() + " has entries but was never committed.", stray.get());
        }
    }

    private void check(Link link) throws SQLException {
        if (!previous.followedBy(link.kind(), link.ref(), link.body()).equals(link)) {
            throw new Tampering("Link " + (previous.number() + 1) + " of the chain was altered or removed.", null);
        }
        switch (link.kind()) {
            case Link.BLOCK -> {
                var block = link.read(Block.class);
                require(block.after().equals(covered) && block.until().compareTo(covered) > 0, link);
                covered = block.until();
            }
            case Link.PURGE -> {
                var purge = link.read(PurgeRecord.class);
                require(
                        link.ref() > 0 && link.ref() <= Integer.MAX_VALUE && purge.version() <= covered.wholeVersion(),
                        link);
                purges.merge((int) link.ref(), purge, (one, other) -> one.version() > other.version() ? one : other);
            }
            case Link.ERASURE ->
                require(
                        store.hashRedactions(link.number())
                                .equals(link.read(ErasureRecord.class).redactions()),
                        link);
            default -> require(link.kind().equals(Link.SHAPE) || link.kind().equals(Link.EVENT), link);
        }
    }

    private void checkDigest(@Nullable Digest digest) {
        if (digest == null || digest.link() != previous.number()) {
            return;
        }
        if (!digest.hash().equals(previous.hash())
                || (digest.version() != null && digest.version() != covered.wholeVersion())) {
            throw new Tampering(
                    "The chain does not lead to the digest: it was recomputed, or the digest is from another database.",
                    null);
        }
    }

    private void checkRows(Subject subject) throws SQLException {
        var altered = Sql.first(
                connection, """
                select c.ref from tidemark.chain c left join %s s on s.id = c.ref
                 where c.kind = ? and (s.id is null or c.body <> %s) order by c.link limit 1""".formatted(subject.table, subject.hashSql), row -> row.getLong(1), subject.kind);
        if (altered.isPresent()) {
            throw new Tampering("Row " + altered.get() + " of " + subject.table + " was altered or removed.", null);
        }
    }

    /** A shape slipped in later would change the past's table names and columns. */
    private void checkShapesCameInTime() throws SQLException {
        var late = Sql.first(connection, """
                select s.version from tidemark.shape s
                 where (select link from tidemark.chain where kind = 'block' and ref >= s.version order by ref, link limit 1)
                       <= coalesce((select min(link) from tidemark.chain where kind = 'shape' and ref = s.id), ?)
                 order by s.version limit 1""", row -> row.getLong(1), Long.MAX_VALUE);
        if (late.isPresent()) {
            throw new Tampering("A table definition was inserted at version " + late.get() + ".", late.get());
        }
    }

    /** Readers go by the horizon, so moving it hides entries as well as deleting them does. */
    private void checkHorizons() throws SQLException {
        var horizons = Sql.map(
                connection,
                "select * from tidemark.horizon where version > 0",
                row -> row.getInt("table_id"),
                row -> new Horizon(row.getLong("version"), Sql.instant(row, "committed_at")));
        var recorded = purges.entrySet().stream()
                .filter(purge -> purge.getValue().version() > 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, purge -> purge.getValue().horizon()));
        if (!horizons.equals(recorded)) {
            throw new Tampering("A table's horizon is not where its recorded purges left it.", null);
        }
    }

    private static void require(boolean holds, Link link) {
        if (!holds) {
            throw new Tampering(
                    "Link " + link.number() + " (" + link.kind() + ") does not match what it records.", null);
        }
    }
}
