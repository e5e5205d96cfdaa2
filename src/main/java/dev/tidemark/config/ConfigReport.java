package dev.tidemark.config;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.retention.CleanupReport.PurgedTable;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "What applying a document did, or would do. Paths are JSON Pointers into the document.",
        requiredProperties = {"dryRun", "changes", "started", "stopped", "waiting", "unlisted", "expiring"})
public record ConfigReport(
        boolean dryRun,
        List<ConfigChange> changes,

        @Schema(description = "The tables whose tracking starts, those of a schema too")
        List<TableName> started,

        List<TableName> stopped,

        @Schema(description = "What the document names that does not exist yet. Look here for misspelt names.")
        List<WaitingPart> waiting,

        @Schema(description = "The paths of what is set up and left out of the document. It stays as it is.")
        List<String> unlisted,

        @Schema(description = "What the tables whose retention changes would lose if it applied now")
        List<PurgedTable> expiring) {
    @Schema(requiredProperties = "path")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ConfigChange(
            String path,

            @Schema(implementation = Object.class, description = "Absent if it is added") @Nullable
            JsonNode from,

            @Schema(implementation = Object.class, description = "Absent if it is removed") @Nullable
            JsonNode to) {}

    @Schema(requiredProperties = {"path", "reason"})
    public record WaitingPart(String path, String reason) {}

    ConfigReport applied() {
        return new ConfigReport(false, changes, started, stopped, waiting, unlisted, expiring);
    }

    /** A webhook's URL may hold a token. Each subscription has an event of its own, which leaves that out. */
    List<ConfigChange> changesForRecord() {
        DocumentPath subscriptions = DocumentPath.ROOT.to(ConfigDocument.SUBSCRIPTIONS);
        return changes.stream()
                .map(change -> subscriptions.contains(new DocumentPath(change.path()))
                        ? new ConfigChange(change.path(), null, null)
                        : change)
                .toList();
    }

    boolean changesNothing() {
        return changes.isEmpty() && started.isEmpty() && stopped.isEmpty();
    }

    /** Whether what is at this path changes, in part or with all around it. */
    boolean changes(DocumentPath path) {
        return changes.stream()
                .map(change -> new DocumentPath(change.path()))
                .anyMatch(changed -> path.contains(changed) || changed.contains(path));
    }

    boolean startsOrStopsIn(String schema) {
        return Stream.concat(started.stream(), stopped.stream())
                .anyMatch(table -> table.schema().equals(schema));
    }
}
