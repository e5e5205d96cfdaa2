package dev.tidemark.audit;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Grant;
import dev.tidemark.db.TableName;
import dev.tidemark.log.lineage.KeyEra;
import dev.tidemark.rows.related.RelatedRows;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/foreign-keys")
@RolesAllowed("auditor")
@Tag(name = "Audit", description = "Past states, transactions, revert and erasure")
public class ForeignKeyResource {
    @Schema(
            description = "A foreign key between two tables that have a history",
            requiredProperties = {"table", "columns", "parent", "parentColumns", "toKey"})
    public record ForeignKeyInfo(
            TableName table,
            List<String> columns,
            TableName parent,
            List<String> parentColumns,

            @Schema(description = "Whether `parentColumns` are the key by which the parent's rows are named")
            boolean toKey) {}

    @Schema(requiredProperties = {"items", "hasMore"})
    public record ForeignKeyList(List<ForeignKeyInfo> items, boolean hasMore) {}

    private final Sealer sealer;
    private final RelatedRows related;

    ForeignKeyResource(Sealer sealer, RelatedRows related) {
        this.sealer = sealer;
        this.related = related;
    }

    @GET
    @Operation(operationId = "listForeignKeys", summary = "List the foreign keys that `related=true` follows")
    @APIResponse(
            responseCode = "200",
            description = "Those whose tables the caller may read, and whose columns are captured",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = ForeignKeyList.class),
                            example = """
                                    {"items": [{"table": "public.lines", "columns": ["order_id"], "parent": "public.orders",
                                                "parentColumns": ["id"], "toKey": true}], "hasMore": false}"""))
    public ForeignKeyList list(@Context SecurityContext security) {
        var catalog = sealer.awaitFresh().catalog();
        var grant = Grant.of(Caller.of(security), catalog);
        return new ForeignKeyList(
                related.foreignKeys(catalog).stream()
                        .filter(key -> key.isShownTo(grant))
                        .map(key -> new ForeignKeyInfo(
                                key.child().name(),
                                key.columns(),
                                key.parent().name(),
                                key.parentColumns(),
                                KeyEra.isKeyedBy(key.parent().shape(), key.parentColumns())))
                        .toList(),
                false);
    }
}
