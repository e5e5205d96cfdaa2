package dev.tidemark.log.chain;

import dev.tidemark.catalog.Horizon;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.HorizonMove;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.Archive;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Puts a purge on record before its entries go, and destroys their salts. */
@Singleton
class Purges {
    private final Archive archive;

    Purges(Archive archive) {
        this.archive = archive;
    }

    void record(@Observes HorizonMove move) {
        try {
            var committedAt = Sql.one(
                    move.connection(),
                    "select committed_at from tidemark.commit where version = ?",
                    row -> Sql.instant(row, "committed_at"),
                    move.version());
            record(
                    move.connection(),
                    move.tableId(),
                    new Horizon(move.version(), committedAt),
                    move.caller().name());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    private void record(Connection connection, int tableId, Horizon horizon, String actor) throws SQLException {
        Chain.lockAndCatchUp(connection, horizon.version());
        var store = new ChainStore(connection);
        var purge = new PurgeRecord(store.now(), actor, horizon.version(), Times.micros(horizon.committedAt()));
        long previous = store.purgedVersion(tableId);
        if (horizon.version() <= previous) {
            return;
        }
        store.append(Link.PURGE, tableId, StoredJson.write(purge));
        Sql.update(
                connection,
                "delete from tidemark.chain_segment where table_id = ? and last_version <= ?",
                tableId,
                horizon.version());
        var straddling = Sql.first(
                connection,
                "select link from tidemark.chain_segment where table_id = ? order by link limit 1",
                row -> row.getLong(1),
                tableId);
        var link = straddling.isEmpty() ? Optional.<Link>empty() : store.byNumber(straddling.get());
        if (link.isPresent()) {
            trim(connection, link.get(), tableId, previous, horizon.version());
        }
        Sql.update(
                connection,
                "delete from tidemark.chain_salt where table_id = ? and version <= ?",
                tableId,
                horizon.version());
    }

    /** Replaces a segment's leading entries by the hash state that they lead to. */
    private void trim(Connection connection, Link link, int tableId, long previous, long horizon) throws SQLException {
        var store = new ChainStore(connection);
        var block = link.read(Block.class);
        var segment = store.segments(link, block, new EntryHasher()).get(tableId);
        if (segment == null || block.firstVersion() > horizon) {
            return;
        }
        var reader = new BlockReader(connection, block)
                .withArchived(archive)
                .withCommits()
                .withErasures();
        reader.forEach(
                tableId,
                Position.endOf(previous),
                Position.endOf(horizon),
                entry -> reader.hash(reader.fieldsOf(entry), segment));
        segment.destroySalts(0, segment.index());
        store.saveSalts(link, segment);
        Sql.update(
                connection,
                "update tidemark.chain_segment set purged = ?, resume = ? where link = ? and table_id = ?",
                segment.index(),
                segment.state,
                link.number(),
                tableId);
    }
}
