package dev.tidemark.audit.erase;

import dev.tidemark.audit.chain.Chain;
import dev.tidemark.audit.chain.Redactor;
import dev.tidemark.audit.past.TypedKeys;
import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.LogStore;
import dev.tidemark.log.Position;
import dev.tidemark.log.RowKey;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.RowsErased;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jboss.logging.Logger;

/** Removes values from one row's history, wherever the service keeps them. */
@Singleton
public class Erasures {
    @Schema(
            description = "An erasure that was carried out",
            requiredProperties = {"id", "at", "table", "erased", "entries"})
    public record Erasure(
            @Schema(description = "Its record in the hash chain. Keep it, to tell it from a forged one.")
            long id,

            Instant at,
            TableName table,

            @Schema(description = "What was found and erased: column names, `$key`, `$actor`, `$context`")
            List<String> erased,

            @Schema(description = "How many log entries held some of that")
            long entries) {}

    private record Logged(long id, List<String> erased, long entries) {}

    private static final Logger LOG = Logger.getLogger(Erasures.class);
    private static final int ENTRIES_PER_QUERY = 1000;

    private final Database database;
    private final Sealer sealer;
    private final Shapes shapes;
    private final Chain chain;
    private final OpenWriters openWriters;
    private final LiveRows liveRows;
    private final AdminEvents adminEvents;
    private final Event<RowsErased> rowsErased;

    Erasures(
            Database database,
            Sealer sealer,
            Shapes shapes,
            Chain chain,
            OpenWriters openWriters,
            LiveRows liveRows,
            AdminEvents adminEvents,
            Event<RowsErased> rowsErased) {
        this.database = database;
        this.sealer = sealer;
        this.shapes = shapes;
        this.chain = chain;
        this.openWriters = openWriters;
        this.liveRows = liveRows;
        this.adminEvents = adminEvents;
        this.rowsErased = rowsErased;
    }

    public Erasure erase(Caller caller, ErasureRequest request) {
        var catalog = sealer.awaitFresh().catalog();
        var table = catalog.require(request.table()).requireKey();
        byte[] key = RowKey.parse(table, request.key().toString());
        var namesakes = namesakes(catalog, table, key);
        Selection.requireKnown(
                request,
                Stream.concat(Stream.of(table), namesakes.stream())
                        .flatMap(each -> shapesOf(each).stream())
                        .toList());

        var outcome = eraseFrom(table, key, caller, request);
        var erased = new TreeSet<>(outcome.erased());
        long entries = outcome.entries();
        for (var namesake : namesakes) {
            var more = eraseFrom(namesake, key, caller, request);
            erased.addAll(more.erased());
            entries += more.entries();
        }
        vacuum();
        // The new head drops this replica's caches. The others drop theirs before they answer again.
        sealer.awaitFresh();
        return new Erasure(outcome.link(), outcome.at(), table.name(), List.copyOf(erased), entries);
    }

    /** Tables that lost their name to this one, as in a migration that swaps in a copy. No request can name them. */
    private List<Table> namesakes(Catalog catalog, Table table, byte[] key) {
        return catalog.tables().stream()
                .filter(other -> other.id() != table.id() && other.name().equals(table.name()))
                .filter(other -> keyNames(other).equals(keyNames(table)))
                .filter(other -> database.autoCommit(connection -> Lineage.isLogged(connection, other.id(), key)))
                .toList();
    }

    private static List<String> keyNames(Table table) {
        return table.shape().keyColumns().stream().map(Column::name).toList();
    }

    private List<Shape> shapesOf(Table table) {
        return database.autoCommit(connection -> shapes.history(connection, table.id())).stream()
                .map(Shapes.Since::shape)
                .toList();
    }

    private Redactor.Outcome eraseFrom(Table table, byte[] key, Caller caller, ErasureRequest request) {
        var selection = new Selection(request, table, shapesOf(table));
        if (table.isLive()) {
            openWriters.await(table);
        }
        // Sealing empties the intake of everything that has committed.
        var head = sealer.awaitFresh();
        var end = Position.endOf(head.version());
        var stretches = database.snapshot(connection -> {
            LogStore.useIndexes(connection);
            return new Lineage(connection, table, end).of(key);
        });
        if (selection.includesKey() && table.isLive()) {
            requireDeleted(
                    table,
                    stretches.stream()
                            .filter(stretch -> stretch.until().equals(end))
                            .map(Lineage.Stretch::key)
                            .toList());
        }
        chain.catchUp(head.version());
        return database.transaction(connection -> {
            var redactor = new Redactor(connection, table.id(), head.version());
            for (var stretch : stretches) {
                erase(connection, redactor, stretch, selection);
            }
            var done = redactor.finish(caller.name());
            rowsErased.fire(new RowsErased(
                    connection, stretches.stream().map(Lineage.Stretch::rowId).collect(Collectors.toSet())));
            adminEvents.record(
                    connection,
                    caller,
                    "row.erase",
                    table.name().toString(),
                    new Logged(done.link(), done.erased(), done.entries()));
            CatalogStore.announceChange(connection);
            return done;
        });
    }

    private void erase(Connection connection, Redactor redactor, Lineage.Stretch stretch, Selection selection)
            throws SQLException {
        var after = stretch.after();
        while (true) {
            var targets = Sql.list(
                    connection,
                    """
                    select version, position, shape_id from tidemark.log
                     where row_id = any (array[?]) and row_id is not null
                       and (version, position) > (?, ?) and (version, position) <= (?, ?)
                     order by row_id, version, position limit ?""",
                    row -> new Redactor.Target(
                            new Position(row.getLong(1), row.getInt(2)),
                            selection.namesIn(shapes.byId(connection, row.getInt(3)))),
                    stretch.rowId(),
                    after.version(),
                    after.position(),
                    stretch.until().version(),
                    stretch.until().position(),
                    ENTRIES_PER_QUERY);
            redactor.erase(targets);
            if (targets.size() < ENTRIES_PER_QUERY) {
                return;
            }
            after = targets.get(ENTRIES_PER_QUERY - 1).place();
        }
    }

    /** Entries without a key belong to no row, so a living row's past would silently look unchanged. */
    private void requireDeleted(Table table, List<byte[]> keys) {
        var query = new RowQuery(table.shape(), List.of(), RowFilter.ALL);
        if (TypedKeys.findAny(liveRows, query, keys).isPresent()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The row is still in " + table.name() + ", so its key cannot be erased.",
                    "Delete the row first, or erase only columns outside the key.");
        }
    }

    /** Dead intake rows hold whole images, and dead segments the destroyed salts. */
    private void vacuum() {
        try {
            database.autoCommit(connection -> {
                Sql.execute(
                        connection,
                        "vacuum (skip_locked) tidemark.intake, tidemark.chain_segment, tidemark.chain_salt");
                return true;
            });
        } catch (DatabaseException failure) {
            LOG.warnf("Dead rows are left to autovacuum after an erasure. %s", failure.getMessage());
        }
    }
}
