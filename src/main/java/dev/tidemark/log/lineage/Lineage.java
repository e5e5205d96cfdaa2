package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.Sieve;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Follows a row through its key changes, both ways, within a part of the log in which its table kept one key. */
public final class Lineage {
    /** One key's entries after one place and up to another. The shape is one with that key. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Stretch(Shape shape, UUID rowId, byte[] key, Position after, Position until) {
        boolean covers(Stretch other) {
            return rowId.equals(other.rowId) && !after.isAfter(other.after) && !until.isBefore(other.until);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    public record KeyAt(byte[] key, Position at) {}

    /** An entry of the row, and one beside it that may or may not be the same row in another partition. */
    public record Doubt(Position own, KeyAt other) {}

    private static final Sieve COMINGS_AND_GOINGS = new Sieve(Set.of(Op.INSERT, Op.DELETE), List.of());
    private static final Sieve INSERTS = new Sieve(Set.of(Op.INSERT), List.of());

    private final Connection connection;
    private final LogStore log;
    private final Shape shape;
    private final Position after;
    private final Position until;
    private final PartitionMoves moves;
    private final boolean reachesArchive;

    Lineage(Connection connection, LogStore log, Shape shape, Position after, Position until) throws SQLException {
        this.connection = connection;
        this.after = after;
        this.until = until;
        this.shape = shape;
        this.log = log;
        reachesArchive = Archive.horizon(connection, shape.tableId()).isAfter(after);
        moves = PartitionMoves.of(connection, shape);
    }

    /** All entries of the key, whichever rows had it. */
    Stretch whole(byte[] key) {
        return new Stretch(shape, RowId.of(shape.tableId(), key), key, after, until);
    }

    /** From the key's last insert at or before the place, up to its next one. */
    public Stretch lifetime(KeyAt place) throws SQLException {
        var rowId = RowId.of(shape.tableId(), place.key());
        return new Stretch(
                shape,
                rowId,
                place.key(),
                beforeInsert(ofRow(rowId, after, place.at()).newestFirst()).orElse(after),
                beforeInsert(ofRow(rowId, place.at(), until)).orElse(until));
    }

    /** The seeds, and of other keys only the time when these rows had them, since others may have had them too. */
    public List<Stretch> from(List<Stretch> seeds, List<Doubt> doubts) throws SQLException {
        var found = new Found();
        seeds.forEach(found::add);
        for (int i = 0; i < found.stretches.size(); i++) {
            var stretch = found.stretches.get(i);
            try (var entries = log.open(
                    connection,
                    ofRow(stretch.rowId(), stretch.after(), stretch.until()).through(COMINGS_AND_GOINGS))) {
                for (Entry own = entries.next(); own != null; own = entries.next()) {
                    var other = keyChange(own);
                    if (other.isPresent()) {
                        found.add(lifetime(other.get()));
                    }
                    if (shape.body().partitioned() && own.previousKey() == null) {
                        neighbour(own)
                                .filter(doubt -> moves.mayLink(
                                        stretch.key(), doubt.other().key()))
                                .ifPresent(doubts::add);
                    }
                }
            }
        }
        return found.stretches;
    }

    /** A key change is a delete, then an insert that names the previous key. */
    private Optional<KeyAt> keyChange(Entry own) throws SQLException {
        if (own.op() == Op.INSERT) {
            return Optional.ofNullable(own.previousKey()).map(key -> new KeyAt(key, own.at()));
        }
        // The first one after the delete, or else the last one before it.
        KeyAt nearest = null;
        try (var inserts =
                log.keyChangesFrom(connection, own.tableId(), own.version(), Objects.requireNonNull(own.key()))) {
            for (Entry insert = inserts.next();
                    insert != null && (nearest == null || nearest.at().isBefore(own.at()));
                    insert = inserts.next()) {
                nearest = new KeyAt(Objects.requireNonNull(insert.key()), insert.at());
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** A move is a delete with an insert right behind it. */
    private Optional<Doubt> neighbour(Entry own) throws SQLException {
        boolean deleted = own.op() == Op.DELETE;
        return log.entryAt(connection, own.tableId(), new Position(own.version(), own.position() + (deleted ? 1 : -1)))
                .filter(other -> other.op() == (deleted ? Op.INSERT : Op.DELETE) && other.previousKey() == null)
                .flatMap(other ->
                        Optional.ofNullable(other.key()).map(key -> new Doubt(own.at(), new KeyAt(key, other.at()))));
    }

    private Optional<Position> beforeInsert(LogQuery ofRow) throws SQLException {
        try (var inserts = log.open(connection, ofRow.through(INSERTS).expecting(1))) {
            return Optional.ofNullable(inserts.next()).map(insert -> insert.at().previous());
        }
    }

    /** There may be a hundred thousand rows, so a table without an archive is spared a look at it for each. */
    private LogQuery ofRow(UUID rowId, Position from, Position to) {
        var query = LogQuery.of(null, from, to).ofRows(List.of(rowId));
        return reachesArchive ? query : query.inDatabase();
    }

    /** Stretches in the order found, each once. */
    private static final class Found {
        final List<Stretch> stretches = new ArrayList<>();
        private final Map<UUID, List<Stretch>> byKey = new HashMap<>();

        void add(Stretch stretch) {
            var ofKey = byKey.computeIfAbsent(stretch.rowId(), unused -> new ArrayList<>());
            if (ofKey.stream().noneMatch(known -> known.covers(stretch))) {
                ofKey.add(stretch);
                stretches.add(stretch);
            }
        }
    }
}
