package dev.tidemark.audit.erase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.recovery.SetAside;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.log.archive.ArchiveEdit;
import dev.tidemark.log.archive.StrayFiles;
import dev.tidemark.log.chain.Chain;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.write.LargeValues;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.retention.Holds;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowsErased;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Removes a person's values from history, wherever the service keeps them, in one transaction. */
@Singleton
public class Erasures {
    /** What one table loses. The table is null for an actor's schema changes, which the chain keeps apart. */
    private record Share(@Nullable Table table, List<ErasureTarget> targets) {
        int id() {
            return table == null ? Redactor.SCHEMA_CHANGES : table.id();
        }
    }

    private record Done(Share share, long rows, Redactor.Outcome outcome) {}

    private record Logged(long id, List<String> erased, long entries) {}

    private static final int MAX_WARNINGS = 10;

    private final Database database;
    private final LogStore log;
    private final Sealer sealer;
    private final Shapes shapes;
    private final Chain chain;
    private final ArchiveEdit.Editor archive;
    private final StrayFiles strays;
    private final ErasurePlanner planner;
    private final LiveRows liveRows;
    private final AdminEvents adminEvents;
    private final Event<RowsErased> rowsErased;

    Erasures(
            Database database,
            LogStore log,
            Sealer sealer,
            Shapes shapes,
            Chain chain,
            ArchiveEdit.Editor archive,
            StrayFiles strays,
            ErasurePlanner planner,
            LiveRows liveRows,
            AdminEvents adminEvents,
            Event<RowsErased> rowsErased) {
        this.database = database;
        this.log = log;
        this.sealer = sealer;
        this.shapes = shapes;
        this.chain = chain;
        this.archive = archive;
        this.strays = strays;
        this.planner = planner;
        this.liveRows = liveRows;
        this.adminEvents = adminEvents;
        this.rowsErased = rowsErased;
    }

    /** A dry run does all of it and rolls back, so that its counts and its refusals are the real ones. */
    public Erasure erase(Caller caller, ErasureRequest request, boolean dryRun) {
        var plan = planner.plan(sealer.awaitFresh().catalog(), request, dryRun);
        var head = sealer.awaitFresh();
        Holds.requireNone(head.catalog(), plan.tables());
        plan.tables().forEach(this::requireNothingSetAside);
        var live = new LiveValues(liveRows, plan.targets());
        var warnings = new LinkedHashSet<String>();
        chain.catchUp(head.version());
        var done = database.transaction(connection -> {
            var all = new ArrayList<Done>();
            for (var share : shares(plan)) {
                eraseFrom(connection, share, request, head.version(), caller, all.isEmpty(), dryRun)
                        .ifPresent(all::add);
            }
            for (var target : plan.targets()) {
                warnings.addAll(target.rows().gaps());
                warnings.addAll(openDoubts(connection, target.rows()));
            }
            CatalogStore.announceChange(connection);
            // A hold that was set meanwhile shows now, and a later one waits for this transaction.
            Holds.requireNone(sealer.awaitFresh().catalog(), plan.tables());
            if (dryRun) {
                connection.rollback();
            } else {
                dropLargeValues(connection, plan);
            }
            return all;
        });
        if (!dryRun) {
            chain.vacuum();
            // The new head drops this replica's caches. The others drop theirs before they answer again.
            sealer.awaitFresh();
            deleteReplacedFiles(plan);
        }
        plan.tables().forEach(table -> warnings.addAll(strays.warnings(table.id())));
        var erasure =
                describe(plan, done, live, warnings.stream().limit(MAX_WARNINGS).toList(), dryRun);
        if (!dryRun && !warnings.isEmpty()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The erasure may be incomplete. " + String.join(" ", erasure.warnings()),
                    "The " + erasure.entries() + " entries that were found are erased, as erasure " + erasure.id()
                            + ". What no key reaches goes only when it is purged.");
        }
        return erasure;
    }

    private static void dropLargeValues(Connection connection, ErasurePlanner.Plan plan) throws SQLException {
        var rowIds = new HashSet<UUID>();
        var wholeTables = new HashSet<Integer>();
        for (var target : plan.targets()) {
            target.rows().stretches().forEach(stretch -> rowIds.add(stretch.rowId()));
            if (target.allRows()) {
                wholeTables.add(target.rows().table().id());
            }
        }
        LargeValues.dropUnused(connection, rowIds, wholeTables);
    }

    private void deleteReplacedFiles(ErasurePlanner.Plan plan) {
        try {
            archive.deleteReplaced(shares(plan).stream().map(Share::id).toList());
        } catch (ApiException failure) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE,
                    "The entries are erased, but replaced files of the archive may still hold the values.",
                    "They are deleted as soon as they can be. " + failure.getMessage());
        }
    }

    private void requireNothingSetAside(Table table) {
        if (database.autoCommit(connection -> SetAside.holds(connection, table.id()))) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "Changes to " + table.name() + " are set aside, and may yet log these values.",
                    "Nothing was erased. Mend the table's problem, or stop tracking it, which discards those changes.");
        }
    }

    /** Never empty, so that even an erasure that finds nothing is on record. */
    private static List<Share> shares(ErasurePlanner.Plan plan) {
        var shares = new LinkedHashMap<Integer, Share>();
        for (var target : plan.targets()) {
            var table = target.rows().table();
            if (shares.isEmpty() || !target.selection().isEmpty()) {
                shares.computeIfAbsent(table.id(), id -> new Share(table, new ArrayList<>()))
                        .targets()
                        .add(target);
            }
        }
        plan.writtenByActor().forEach(table -> shares.putIfAbsent(table.id(), new Share(table, List.of())));
        if (!plan.alteredByActor().isEmpty() || shares.isEmpty()) {
            shares.put(Redactor.SCHEMA_CHANGES, new Share(null, List.of()));
        }
        return List.copyOf(shares.values());
    }

    /** Empty if there was nothing to erase and no record is needed. */
    private Optional<Done> eraseFrom(
            Connection connection,
            Share share,
            ErasureRequest request,
            long version,
            Caller caller,
            boolean needsRecord,
            boolean dryRun)
            throws SQLException {
        var redactor = new Redactor(connection, share.id(), version, archive, dryRun);
        var allKeys = new HashSet<UUID>();
        var wholeTables = new HashSet<Integer>();
        var loggedKeys = new HashSet<UUID>();
        for (var target : share.targets()) {
            Redactor.NamesByShape names = shapeId -> target.selection().namesIn(shapes.byId(connection, shapeId));
            if (target.allRows()) {
                redactor.eraseAllRows(names);
                wholeTables.add(share.id());
            }
            for (var stretch : target.rows().stretches()) {
                allKeys.add(stretch.rowId());
                if (redactor.eraseRow(stretch, names)) {
                    loggedKeys.add(stretch.rowId());
                }
            }
            for (var entry : target.rows().keyless()) {
                redactor.erase(entry.at(), names.of(entry.shapeId()));
            }
        }
        if (request.actor() != null) {
            redactor.eraseAuthor(request.actor(), request.namesOfActor());
        }
        rowsErased.fire(new RowsErased(connection, allKeys, wholeTables));
        if (!redactor.flush() && !needsRecord) {
            return Optional.empty();
        }
        var outcome = redactor.finish(caller.name());
        adminEvents.record(
                connection,
                caller,
                share.targets().isEmpty() ? "actor.erase" : "row.erase",
                share.table() == null ? "schema changes" : share.table().name().toString(),
                new Logged(outcome.link(), outcome.erased(), outcome.entries()));
        return Optional.of(new Done(share, loggedKeys.size(), outcome));
    }

    /** It no longer matters whether a neighbour is the same row once it has lost as much as this one. */
    private List<String> openDoubts(Connection connection, FoundRows rows) throws SQLException {
        var open = new ArrayList<String>();
        for (var doubt : rows.doubts()) {
            var erased = log.entryAt(connection, rows.table().id(), doubt.own()).orElse(null);
            var kept = log.entryAt(connection, rows.table().id(), doubt.other().at())
                    .orElse(null);
            if (erased != null
                    && kept != null
                    && (kept.erased() == null || !kept.erasedNames().containsAll(erased.erasedNames()))) {
                open.add("Version " + doubt.own().version() + " may have moved the row to or from the key "
                        + new String(doubt.other().key(), StandardCharsets.UTF_8)
                        + " in another partition. If so, erase that key too.");
            }
        }
        return open;
    }

    private static Erasure describe(
            ErasurePlanner.Plan plan, List<Done> done, LiveValues live, List<String> warnings, boolean dryRun) {
        var parts = done.stream()
                .map(part -> new Erasure.Part(
                        dryRun ? null : part.outcome().link(),
                        part.share().table() == null
                                ? null
                                : part.share().table().name(),
                        part.rows(),
                        part.outcome().entries(),
                        part.outcome().erased()))
                .toList();
        return new Erasure(
                parts.get(0).id(),
                done.get(0).outcome().at(),
                dryRun,
                plan.targets().isEmpty() ? null : parts.get(0).table(),
                parts.stream()
                        .flatMap(part -> part.erased().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                parts.stream().mapToLong(Erasure.Part::entries).sum(),
                done.stream().mapToLong(part -> part.outcome().bareUpdates()).sum(),
                parts,
                live.any(),
                live.listed(),
                plan.keysWithoutHistory().stream()
                        .map(key -> StoredJson.read(new String(key, StandardCharsets.UTF_8), JsonNode.class))
                        .toList(),
                warnings);
    }
}
