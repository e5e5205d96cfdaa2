package dev.tidemark.audit.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.recovery.SetAside;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Position;
import dev.tidemark.log.chain.Chain;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.lineage.KeyEra;
import dev.tidemark.log.lineage.Lineage;
import dev.tidemark.log.lineage.RowTrace;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.RowsErased;
import dev.tidemark.rows.TypedKeys;
import dev.tidemark.value.json.JsonRow;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Removes values from one row's history, wherever the service keeps them. */
@Singleton
public class Erasures {
    @Schema(
            description = "An erasure that was carried out",
            requiredProperties = {"id", "at", "table", "erased", "entries", "bareUpdates"})
    public record Erasure(
            @Schema(description = "Its record in the hash chain. Keep it, to tell it from a forged one.")
            long id,

            Instant at,
            TableName table,

            @Schema(description = "What was found and erased: column names, `$key`, `$actor`, `$context`")
            List<String> erased,

            @Schema(description = "How many log entries held some of that")
            long entries,

            @Schema(
                    description =
                            "How many of those are updates that changed nothing else, and so show that an erased column changed")
            long bareUpdates) {}

    private record Logged(long id, List<String> erased, long entries) {}

    private record Found(RowTrace trace, long headVersion) {}

    private static final int MAX_GAPS_TOLD = 10;

    private final Database database;
    private final LogStore log;
    private final Sealer sealer;
    private final Shapes shapes;
    private final Chain chain;
    private final OpenWriters openWriters;
    private final LiveRows liveRows;
    private final AdminEvents adminEvents;
    private final Event<RowsErased> rowsErased;

    Erasures(
            Database database,
            LogStore log,
            Sealer sealer,
            Shapes shapes,
            Chain chain,
            OpenWriters openWriters,
            LiveRows liveRows,
            AdminEvents adminEvents,
            Event<RowsErased> rowsErased) {
        this.database = database;
        this.log = log;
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
        byte[] key = parseKey(table, request.key(), request.keyBefore());
        // Tables that lost their name to this one, as in a migration that swaps in a copy. No request can name them.
        var namesakes = catalog.tables().stream()
                .filter(other -> other.id() != table.id() && other.name().equals(table.name()))
                .toList();
        Selection.requireKnown(
                request,
                Stream.concat(Stream.of(table), namesakes.stream())
                        .flatMap(each -> shapesOf(each).stream())
                        .toList());

        var gaps = new LinkedHashSet<String>();
        var outcomes = new ArrayList<Redactor.Outcome>();
        for (var each : Stream.concat(Stream.of(table), namesakes.stream()).toList()) {
            var selection = new Selection(request, each, shapesOf(each));
            var found = find(each, key, request.keyBefore(), selection);
            gaps.addAll(found.trace().gaps);
            if (outcomes.isEmpty() || found.trace().hasEntries()) {
                outcomes.add(eraseFrom(each, found, selection, caller));
                gaps.addAll(openDoubts(found.trace()));
            }
        }
        chain.vacuum();
        // The new head drops this replica's caches. The others drop theirs before they answer again.
        sealer.awaitFresh();
        var erasure = new Erasure(
                outcomes.get(0).link(),
                outcomes.get(0).at(),
                table.name(),
                outcomes.stream()
                        .flatMap(done -> done.erased().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                outcomes.stream().mapToLong(Redactor.Outcome::entries).sum(),
                outcomes.stream().mapToLong(Redactor.Outcome::bareUpdates).sum());
        if (!gaps.isEmpty()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The erasure may be incomplete. "
                            + gaps.stream().limit(MAX_GAPS_TOLD).collect(Collectors.joining(" ")),
                    "The " + erasure.entries() + " entries that were found are erased, as erasure " + erasure.id()
                            + ". What no key reaches goes only when it is purged.");
        }
        return erasure;
    }

    /** The key may be one that the table had earlier. */
    private byte[] parseKey(Table table, JsonNode key, long keyBefore) {
        var names = key.properties().stream().map(Map.Entry::getKey).toList();
        var keyed = database.autoCommit(connection -> shapes.history(connection, table.id())).stream()
                .filter(since -> since.version() < keyBefore)
                .map(Shapes.Since::shape)
                .filter(shape -> KeyEra.isKeyedBy(shape, names))
                .reduce((earlier, later) -> later);
        return TypedKey.parse(keyed.orElse(table.shape()), key.toString());
    }

    private List<Shape> shapesOf(Table table) {
        return database.autoCommit(connection -> shapes.history(connection, table.id())).stream()
                .map(Shapes.Since::shape)
                .toList();
    }

    private Found find(Table table, byte[] key, long keyBefore, Selection selection) {
        if (table.isLive()) {
            openWriters.await(table);
        }
        byte[] live = keyBefore == Long.MAX_VALUE ? liveRowForEarlierKeys(table, key) : null;
        // Sealing empties the intake of everything that has committed.
        var end = Position.endOf(sealer.awaitFresh().version());
        if (database.autoCommit(connection -> SetAside.holds(connection, table.id()))) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "Changes to " + table.name() + " are set aside, and may yet log these values.",
                    "Nothing was erased. Mend the table's problem, or stop tracking it, which discards those changes.");
        }
        var trace = log.snapshot(connection -> new RowTrace(
                connection,
                log,
                table,
                KeyEra.of(connection, log, table, shapes.history(connection, table.id()), end),
                key,
                keyBefore,
                live));
        if (selection.includesKey() && table.isLive()) {
            requireDeleted(
                    table,
                    trace.stretches.stream()
                            .filter(stretch -> stretch.until().equals(end))
                            .map(Lineage.Stretch::key)
                            .toList());
        }
        return new Found(trace, end.version());
    }

    /** Only the table knows the earlier key of a row that has not changed since the key was replaced. */
    private byte @Nullable [] liveRowForEarlierKeys(Table table, byte[] key) {
        if (!table.isLive()
                || !KeyEra.isKeyedBy(table.shape(), JsonRow.of(key).names())
                || shapesOf(table).stream().allMatch(shape -> KeyEra.haveOneKey(shape, table.shape()))) {
            return null;
        }
        return TypedKeys.findAny(liveRows, RowQuery.whole(table.shape()), List.of(key))
                .map(LiveRow::row)
                .orElse(null);
    }

    private Redactor.Outcome eraseFrom(Table table, Found found, Selection selection, Caller caller) {
        var stretches = found.trace().stretches;
        chain.catchUp(found.headVersion());
        return database.transaction(connection -> {
            var redactor = new Redactor(connection, table.id(), found.headVersion());
            for (var stretch : stretches) {
                redactor.eraseRow(stretch, shapeId -> selection.namesIn(shapes.byId(connection, shapeId)));
            }
            var keyless = new ArrayList<Redactor.Target>();
            for (var entry : found.trace().keyless) {
                keyless.add(
                        new Redactor.Target(entry.at(), selection.namesIn(shapes.byId(connection, entry.shapeId()))));
            }
            redactor.erase(keyless);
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

    /** It no longer matters whether a neighbour is the same row once it has lost as much as this one. */
    private List<String> openDoubts(RowTrace trace) {
        return trace.doubts.stream()
                .filter(doubt -> log.snapshot(connection -> {
                    try (var own = log.at(connection, List.of(doubt.own()));
                            var other = log.at(connection, List.of(doubt.other().at()))) {
                        var erased = own.next();
                        var kept = other.next();
                        return erased != null
                                && kept != null
                                && (kept.erased() == null || !kept.erasedNames().containsAll(erased.erasedNames()));
                    }
                }))
                .limit(MAX_GAPS_TOLD)
                .map(doubt -> "Version " + doubt.own().version() + " may have moved the row to or from the key "
                        + new String(doubt.other().key(), UTF_8) + " in another partition. If so, erase that key too.")
                .toList();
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
}
