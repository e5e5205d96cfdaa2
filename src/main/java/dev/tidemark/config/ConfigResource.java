package dev.tidemark.config;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.ArchiveAfter;
import dev.tidemark.catalog.Retention;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/config")
@RolesAllowed("admin")
@Tag(name = "Configuration", description = "Tracking, retention, collections and subscriptions as one document")
public class ConfigResource {
    private static final String YAML = "application/yaml";
    private static final String EXAMPLE = """
            {"retention": "P60D", "autoCleanup": true, "schemas": {"crm": {"retention": "P1Y"}},
             "tables": {"public.orders": {"excludeColumns": ["card"]}},
             "collections": {"shop": {"tables": [{"table": "public.orders", "where": "all", "columns": ["status"]}]}},
             "subscriptions": {}}""";

    @Schema(
            description =
                    "An entry has the body of its own PUT, or `false` to stop or delete it. What is left out stays as it is.")
    public record ConfigSections(
            @Nullable Retention retention,
            @Nullable ArchiveAfter archiveAfter,
            @Nullable Boolean autoCleanup,

            @Schema(description = "By name, each `TrackingOptions` or `false`") @Nullable
            Map<String, Object> schemas,

            @Schema(description = "By name, each `TrackingOptions` or `false`") @Nullable
            Map<String, Object> tables,

            @Schema(description = "By name, each a `CollectionRequest` or `false`") @Nullable
            Map<String, Object> collections,

            @Schema(description = "By name, each a `SubscriptionDefinition` without secrets, or `false`") @Nullable
            Map<String, Object> subscriptions) {}

    private final Configuration configuration;
    private final ConfigText text;
    private final ObjectMapper json;

    ConfigResource(Configuration configuration, ConfigText text, ObjectMapper json) {
        this.configuration = configuration;
        this.text = text;
        this.json = json;
    }

    @GET
    @Produces({APPLICATION_JSON, YAML})
    @Operation(
            operationId = "getConfig",
            summary = "Read the whole set-up",
            description = "As YAML if `Accept` asks for it.")
    @APIResponse(
            responseCode = "200",
            description = "A document that any database takes. It holds no secret.",
            content = {
                @Content(
                        mediaType = APPLICATION_JSON,
                        schema = @Schema(implementation = ConfigSections.class),
                        example = EXAMPLE),
                @Content(mediaType = YAML, schema = @Schema(implementation = ConfigSections.class))
            })
    public Response get(@Context HttpHeaders headers) throws IOException {
        JsonNode document = configuration.read();
        return headers.getAcceptableMediaTypes().get(0).getSubtype().equals("yaml")
                ? Response.ok(text.toYaml(document).getBytes(StandardCharsets.UTF_8), YAML)
                        .build()
                : Response.ok(document, APPLICATION_JSON).build();
    }

    @PUT
    @Consumes(MediaType.WILDCARD)
    @Operation(
            operationId = "applyConfig",
            summary = "Apply a YAML or JSON document",
            description =
                    "All of it applies or none, and it can be repeated. It may name tables and columns that do not exist yet.")
    @RequestBody(
            content = {
                @Content(
                        mediaType = APPLICATION_JSON,
                        schema = @Schema(implementation = ConfigSections.class),
                        example = EXAMPLE),
                @Content(mediaType = YAML, schema = @Schema(implementation = ConfigSections.class))
            })
    @APIResponse(
            responseCode = "200",
            description = "The difference",
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = ConfigReport.class),
                            example = """
                    {"dryRun": false, "changes": [{"path": "/schemas/crm/retention", "from": "P60D", "to": "P1Y"}],
                     "started": [], "stopped": [], "unlisted": [], "expiring": [],
                     "waiting": [{"path": "/tables/public.orders", "reason": "There is no table public.orders."}]}"""))
    @APIResponse(
            responseCode = "409",
            description = "conflict: its parts contradict each other or what is set up, or a grant is missing")
    public ConfigReport apply(
            @Context SecurityContext security,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = "Only say what would change")
                    boolean dryRun,
            InputStream body)
            throws IOException {
        return configuration.apply(
                Caller.of(security), ConfigDocument.read(text.parse(body.readAllBytes()), json), dryRun);
    }
}
