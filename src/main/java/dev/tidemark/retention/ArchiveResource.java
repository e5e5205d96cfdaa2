package dev.tidemark.retention;

import dev.tidemark.db.Database;
import dev.tidemark.log.archive.ArchiveSize;
import dev.tidemark.log.archive.store.ArchiveStore;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/archive")
@RolesAllowed("admin")
@Tag(name = "Retention", description = "How long changes are kept")
public class ArchiveResource {
    @Schema(
            description = "The archive, and what it holds of all tables",
            requiredProperties = {"files", "entries", "bytes"})
    public record ArchiveStatus(
            @Schema(description = "Null if the service has no archive", nullable = true) @Nullable
            String url,

            @Schema(description = "Why the last attempt to archive failed", nullable = true) @Nullable
            String problem,

            long files,
            long entries,
            long bytes,

            @Schema(description = "The commit time of the oldest entry", nullable = true) @Nullable
            Instant from,

            @Schema(description = "The commit time of the newest entry", nullable = true) @Nullable
            Instant through) {}

    private final Database database;
    private final ArchiveStore store;

    ArchiveResource(Database database, ArchiveStore store) {
        this.database = database;
        this.store = store;
    }

    @GET
    @Operation(operationId = "getArchive", summary = "Read the archive's size, reach and state")
    @APIResponse(
            responseCode = "200",
            description = "The archive",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = ArchiveStatus.class),
                            example = """
                    {"url": "s3://history/tidemark", "problem": null, "files": 365, "entries": 12000000, "bytes": 780000000,
                     "from": "2026-01-01T00:00:02Z", "through": "2026-12-31T23:59:58Z"}"""))
    public ArchiveStatus get() {
        return database.snapshot(connection -> {
            var size = ArchiveSize.ofAll(connection);
            return new ArchiveStatus(
                    store.url().orElse(null),
                    Archiving.problem(connection).orElse(null),
                    size.files(),
                    size.entries(),
                    size.bytes(),
                    size.from(),
                    size.through());
        });
    }
}
