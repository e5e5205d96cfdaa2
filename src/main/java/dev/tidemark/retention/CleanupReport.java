package dev.tidemark.retention;

import dev.tidemark.db.TableName;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "What a cleanup deleted",
        requiredProperties = {"entries", "transactions", "tables"})
public record CleanupReport(
        long entries,

        @Schema(description = "Transactions that have no entry left")
        long transactions,

        List<PurgedTable> tables) {

    @Schema(requiredProperties = {"table", "entries", "minToken"})
    public record PurgedTable(
            TableName table,
            long entries,

            @Schema(description = "The table's oldest valid token")
            String minToken) {}
}
