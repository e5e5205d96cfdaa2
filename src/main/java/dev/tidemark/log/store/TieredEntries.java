package dev.tidemark.log.store;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.archive.ArchiveQuery;
import dev.tidemark.log.archive.ArchiveScan;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.Terms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The database's entries and the archive's, as one stream. The store is not asked until an archived entry may be next. */
final class TieredEntries implements Entries {
    private final Connection connection;
    private final Shapes shapes;
    private final Entries inDatabase;
    private final ArchiveScan archived;
    private @Nullable Entry ahead;
    private boolean databaseEnded;
    private @Nullable Shape shape;

    TieredEntries(Connection connection, Shapes shapes, Entries inDatabase, ArchiveScan archived) {
        this.connection = connection;
        this.shapes = shapes;
        this.inDatabase = inDatabase;
        this.archived = archived;
    }

    /** The same question for the archive. Empty if its answer can only be in the database. */
    static Optional<ArchiveQuery> archivedPart(LogQuery query) {
        Sieve sieve = query.sieve();
        if (query.databaseOnly()
                || query.eventsOnly()
                || (sieve != null && sieve.ops().stream().noneMatch(Op::changesOneRow))) {
            return Optional.empty();
        }
        var part =
                ArchiveQuery.of(query.tableIds(), query.after(), query.until()).inOrder(query.descending());
        part = query.rowIds() == null ? part : part.ofRows(query.rowIds());
        part = query.actor() == null ? part : part.byActor(query.actor());
        if (sieve != null) {
            long[] terms = sieve.columns().isEmpty()
                    ? sieve.ops().stream().mapToLong(Terms::op).toArray()
                    : sieve.columns().stream().mapToLong(Terms::changed).toArray();
            part = part.having(entry -> sieve.ops().contains(entry.op()), terms);
        }
        return Optional.of(part);
    }

    @Override
    public @Nullable Entry next() throws SQLException {
        if (ahead == null && !databaseEnded) {
            ahead = inDatabase.next();
            databaseEnded = ahead == null;
        }
        ArchivedEntry earlier = archived.nextBefore(ahead == null ? null : ahead.at());
        if (earlier == null) {
            Entry entry = ahead;
            ahead = null;
            return entry;
        }
        if (shape == null || shape.id() != earlier.shapeId()) {
            shape = shapes.byId(connection, earlier.shapeId());
        }
        return earlier.with(shape);
    }

    @Override
    public void close() throws SQLException {
        archived.close();
        inDatabase.close();
    }
}
