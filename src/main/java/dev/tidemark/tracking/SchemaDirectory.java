package dev.tidemark.tracking;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Database;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Describes tracked schemas: their tables, and what they leave out. */
@Singleton
public class SchemaDirectory {
    @Schema(requiredProperties = {"schema", "options", "tables", "skipped", "leftOut"})
    public record TrackedSchemaInfo(
            String schema,
            TrackingOptions options,

            @Schema(description = "The schema's tracked tables")
            List<TableName> tables,

            @Schema(description = "Its other tables") List<SkippedTable> skipped,

            @Schema(description = "The columns of its tracked tables whose values are not captured")
            List<LeftOutOfTable> leftOut) {}

    @Schema(requiredProperties = {"table", "column", "reason"})
    public record LeftOutOfTable(TableName table, String column, Omission reason) {}

    @Schema(requiredProperties = {"table", "reason"})
    public record SkippedTable(TableName table, String reason) {}

    private final Database database;
    private final Sealer sealer;

    SchemaDirectory(Database database, Sealer sealer) {
        this.database = database;
        this.sealer = sealer;
    }

    List<TrackedSchemaInfo> list() {
        Catalog catalog = sealer.awaitFresh().catalog();
        return catalog.schemas().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(schema -> describe(catalog, schema.getKey(), schema.getValue()))
                .toList();
    }

    TrackedSchemaInfo describe(Catalog catalog, String schema, TrackingOptions options) {
        return database.autoCommit(connection -> {
            var tracked = new ArrayList<TableName>();
            var skipped = new ArrayList<SkippedTable>();
            var leftOut = new ArrayList<LeftOutOfTable>();
            for (Candidate candidate : Candidate.tables(connection, schema)) {
                Table table = candidate.in(catalog).filter(Table::isLive).orElse(null);
                String obstacle = candidate.obstacle();
                if (table != null) {
                    tracked.add(candidate.name());
                    new OptionsView(table.shape(), table.options())
                            .leftOut()
                            .forEach(out -> leftOut.add(new LeftOutOfTable(table.name(), out.column(), out.reason())));
                } else if (obstacle != null) {
                    skipped.add(new SkippedTable(candidate.name(), obstacle));
                } else {
                    skipped.add(new SkippedTable(
                            candidate.name(),
                            candidate
                                    .skipReason(connection, options, candidate.knownId() == null)
                                    .orElse("Not tracked. PUT /v1/tables/{table} tracks it.")));
                }
            }
            return new TrackedSchemaInfo(Identifier.display(schema), options, tracked, skipped, leftOut);
        });
    }
}
