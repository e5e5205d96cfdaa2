package dev.tidemark.audit;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.delivery.page.Items;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/admin-events")
@RolesAllowed("auditor")
@Tag(name = "Integrity")
public class AdminEventResource {
    @Schema(
            description = "Something that an admin did to the service itself",
            requiredProperties = {"id", "at", "actor", "action", "subject"})
    public record AdminEvent(
            long id,
            Instant at,

            @Schema(description = "The name of the key that did it")
            String actor,

            String action,
            String subject,

            @JsonRawValue @Schema(type = SchemaType.OBJECT, implementation = Object.class) @Nullable
            String details,

            @Schema(description = "Its link in the hash chain. A digest with this number or a higher one covers it.")
            @Nullable
            Long link) {}

    @Schema(
            description = "Admin events, newest first",
            requiredProperties = {"items", "hasMore"})
    public record AdminEventPage(
            List<AdminEvent> items, @Nullable String next, boolean hasMore) {}

    private final Database database;

    AdminEventResource(Database database) {
        this.database = database;
    }

    @GET
    @Operation(
            operationId = "listAdminEvents",
            summary = "List changes to tracking, retention, collections and keys, and erasures and reverts")
    @APIResponse(
            responseCode = "200",
            description = "A page of events, newest first",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = AdminEventPage.class),
                            example = """
                                    {"items": [{"id": 3, "at": "2027-01-02T09:30:00Z", "actor": "admin",
                                      "action": "transaction.revert", "subject": "42", "details": null, "link": 18}],
                                     "next": null, "hasMore": false}"""))
    public AdminEventPage list(
            @Context SecurityContext security,
            @QueryParam("action") @Nullable String action,
            @QueryParam("subject") @Nullable String subject,
            @QueryParam("cursor") @Nullable String cursor,
            @QueryParam("limit") @DefaultValue("1000") int limit) {
        WholeDatabaseAccess.requireUnrestricted(security);
        int rows = Items.requireLimit(limit);
        long before = NumberCursor.parse(cursor, Long.MAX_VALUE);
        var found = database.autoCommit(
                connection -> Sql.list(connection, """
                select e.*, (select min(link) from tidemark.chain where kind = 'event' and ref = e.id) as link
                  from tidemark.admin_event e
                 where id < ? and action = coalesce(?, action) and subject = coalesce(?, subject)
                 order by id desc limit ?""", AdminEventResource::event, before, action, subject, rows + 1));
        return found.size() > rows
                ? new AdminEventPage(
                        found.subList(0, rows),
                        Long.toString(found.get(rows - 1).id()),
                        true)
                : new AdminEventPage(found, null, false);
    }

    private static AdminEvent event(ResultSet row) throws SQLException {
        return new AdminEvent(
                row.getLong("id"),
                Sql.instant(row, "at"),
                row.getString("actor"),
                row.getString("action"),
                row.getString("subject"),
                row.getString("details"),
                row.getObject("link", Long.class));
    }
}
