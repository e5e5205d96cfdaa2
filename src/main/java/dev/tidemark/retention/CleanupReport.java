package dev.tidemark.retention;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.log.token.Coverage;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "What a cleanup deleted, or would delete",
        requiredProperties = {"dryRun", "entries", "tables", "held"})
public record CleanupReport(
        boolean dryRun,
        long entries,

        @Schema(description = "Transactions that have no entry left. Absent from a dry run.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Long transactions,

        @Schema(description = "The tables that lose entries")
        List<PurgedTable> tables,

        @Schema(description = "The tables that would lose entries but for a hold")
        List<PurgedTable> held,

        @Schema(
                description =
                        "Entries that the run moved to the archive. Absent without an archive, and from a dry run.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Long archived,

        @Schema(description = "Why it could not move all that was old enough")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String archiveProblem) {

    /** For the OpenAPI description of a PUT that can set a retention. */
    public static final String DRY_RUN = "Check the body and store nothing. The answer is then a `CleanupReport`:"
            + " what each table would lose if this retention applied now.";

    /**
     * The media type of such a PUT's dry run. Describing its answer as one of two schemas would take the plain return type
     * from every generated client, so OpenAPI tells the two apart by this.
     */
    public static final String DRY_RUN_TYPE = "application/json;profile=dry-run";

    public static final String DRY_RUN_EXAMPLE = "{\"dryRun\": true, \"entries\": 0, \"tables\": [], \"held\": []}";

    public Response toDryRunAnswer() {
        return Response.ok(this, DRY_RUN_TYPE).build();
    }

    @Schema(requiredProperties = {"table", "entries", "retention", "through", "minToken"})
    public record PurgedTable(
            TableName table,
            long entries,
            Retention retention,

            @Schema(description = "The commit time of the newest of these entries")
            Instant through,

            @Schema(description = "The table's oldest valid token, as of this answer")
            String minToken) {

        static PurgedTable of(Catalog catalog, Table table, long entries, Instant through) {
            return new PurgedTable(
                    table.name(), entries, catalog.retentionOf(table), through, Coverage.minToken(catalog, table));
        }
    }

    static CleanupReport of(
            boolean dryRun, @Nullable Long transactions, List<PurgedTable> tables, List<PurgedTable> held) {
        return new CleanupReport(
                dryRun, tables.stream().mapToLong(PurgedTable::entries).sum(), transactions, tables, held, null, null);
    }

    CleanupReport with(Archiving.Outcome archiving) {
        return new CleanupReport(dryRun, entries, transactions, tables, held, archiving.entries(), archiving.problem());
    }
}
