package dev.tidemark.retention;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Head;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.write.PurgeStore;
import dev.tidemark.retention.CleanupReport.PurgedTable;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Counts what a cleanup would take, by the same rules and statements. */
@Singleton
public class DryRuns {
    private final Sealer sealer;
    private final LogStore log;
    private final Archive archive;
    private final Reprieves reprieves;

    DryRuns(Sealer sealer, LogStore log, Archive archive, Reprieves reprieves) {
        this.sealer = sealer;
        this.log = log;
        this.archive = archive;
        this.reprieves = reprieves;
    }

    /** For these tables, if the catalog were as given and no day of grace applied. */
    public CleanupReport of(Catalog catalog, Predicate<Table> tables) {
        Head head = sealer.awaitFresh();
        return CleanupReport.of(
                true,
                null,
                expired(head, catalog, tables.and(table -> !catalog.isHeld(table))),
                expired(head, catalog, tables.and(catalog::isHeld)));
    }

    List<PurgedTable> expired(Head head, Catalog catalog, Predicate<Table> tables) {
        var limits = Expiry.exact(catalog, head.checkedAt(), reprieves.at(head), tables);
        return log.snapshot(connection -> {
            var lines = new ArrayList<PurgedTable>();
            for (var cut : PurgeStore.cuts(connection, archive, limits, head.version())) {
                Table table = catalog.byId(cut.tableId()).orElseThrow();
                lines.add(
                        PurgedTable.of(catalog, table, PurgeStore.count(connection, archive, cut), cut.committedAt()));
            }
            return lines;
        });
    }
}
