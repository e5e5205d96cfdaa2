package dev.tidemark.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.chain.Chain;
import dev.tidemark.log.chain.Digest;
import dev.tidemark.log.chain.Removal;
import dev.tidemark.log.chain.Verdict;
import dev.tidemark.log.chain.Verifier;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.Problem;
import dev.tidemark.problem.Problems;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/integrity")
@RolesAllowed("auditor")
@Tag(name = "Integrity", description = "Evidence that the log was not altered")
public class IntegrityResource {
    private static final String NDJSON = "application/x-ndjson";
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);
    private static final String DIGEST = """
            {"digest": "18-6f1c0d9a4be27c5530e8f1a27d94b6c3e05a7788d1f2b3c4a5968778695a4b3c", "version": 42}""";
    private static final String PURGE = """
            {"id": 19, "kind": "purge", "at": "2027-03-03T10:00:00Z", "table": "public.orders", "toVersion": 7, "actor": "retention",
             "committedAt": "2027-01-02T09:30:00.123456Z"}""";
    private static final String VERDICT = """
            {"intact": true, "anchored": true, "fromVersion": 8, "toVersion": 57, "entries": 310,
             "firstBadVersion": null, "problem": null, "erasures": [], "next": null, "purges": [""" + PURGE + "]}";

    @Schema(
            description = "Purges and erasures, oldest first",
            requiredProperties = {"items", "hasMore"})
    public record RemovalPage(List<Removal> items, @Nullable String next, boolean hasMore) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(description = "One line of a running verification. The last has `result`, or `error` if it broke off.")
    public record VerificationLine(
            Verifier.@Nullable Progress progress,
            @Nullable Verdict result,
            @Nullable Problem error) {}

    private final Chain chain;
    private final Verifier verifier;
    private final Database database;
    private final Sealer sealer;
    private final ObjectMapper json;

    IntegrityResource(Chain chain, Verifier verifier, Database database, Sealer sealer, ObjectMapper json) {
        this.chain = chain;
        this.verifier = verifier;
        this.database = database;
        this.sealer = sealer;
        this.json = json;
    }

    @GET
    @Path("/digest")
    @Operation(operationId = "getDigest", summary = "Get a digest of the log so far, to keep somewhere else")
    @APIResponse(
            responseCode = "200",
            description = "Covers everything committed before the call",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Digest.class),
                            example = DIGEST))
    public Digest digest(@Context SecurityContext security) {
        WholeDatabaseAccess.requireUnrestricted(security);
        return chain.digest(sealer.awaitFresh());
    }

    @POST
    @Path("/verify")
    @Produces({MediaType.APPLICATION_JSON, NDJSON})
    @Operation(operationId = "verifyLog", summary = "Check the log against a digest that was kept elsewhere")
    @RequestBody(required = false, content = @Content(mediaType = MediaType.APPLICATION_JSON, example = DIGEST))
    @APIResponse(
            responseCode = "200",
            description = "The verdict. `Accept: application/x-ndjson` sends progress lines ahead of it.",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = Verdict.class),
                        example = VERDICT),
                @Content(
                        mediaType = NDJSON,
                        schema = @Schema(implementation = VerificationLine.class),
                        example = "{\"progress\": {\"version\": 20, \"lastVersion\": 57, \"entries\": 96}}")
            })
    public Response verify(@Context SecurityContext security, @Context HttpHeaders headers, @Nullable Digest digest) {
        WholeDatabaseAccess.requireUnrestricted(security);
        if (!Objects.toString(headers.getHeaderString(HttpHeaders.ACCEPT)).contains(NDJSON)) {
            return Response.ok(verifier.verify(sealer.awaitFresh(), digest, progress -> {}), MediaType.APPLICATION_JSON)
                    .build();
        }
        StreamingOutput lines = out -> new Lines(out).run(digest);
        return Response.ok(lines, NDJSON).header("X-Accel-Buffering", "no").build();
    }

    @GET
    @Path("/removals")
    @Operation(operationId = "listRemovals", summary = "List every purge and erasure on record")
    @APIResponse(
            responseCode = "200",
            description = "A page of them",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RemovalPage.class),
                            example = "{\"next\": \"19\", \"hasMore\": false, \"items\": [" + PURGE + "]}"))
    public RemovalPage removals(
            @Context SecurityContext security,
            @QueryParam("cursor") @Nullable String cursor,
            @QueryParam("limit") @DefaultValue("1000") int limit) {
        WholeDatabaseAccess.requireUnrestricted(security);
        int rows = Items.requireLimit(limit);
        long after = NumberCursor.parse(cursor, 0);
        var catalog = sealer.awaitFresh().catalog();
        var found = database.autoCommit(connection -> Removal.after(connection, catalog, after, rows + 1));
        var items = found.subList(0, Math.min(rows, found.size()));
        long last = items.isEmpty() ? after : items.get(items.size() - 1).id();
        return new RemovalPage(items, Long.toString(last), found.size() > rows);
    }

    /** A verification as NDJSON. A client that leaves fails the next write, which ends the work. */
    private final class Lines {
        private final OutputStream out;
        private long dueNanos = System.nanoTime();

        Lines(OutputStream out) {
            this.out = out;
        }

        void run(@Nullable Digest digest) throws IOException {
            try {
                write(new VerificationLine(null, verifier.verify(sealer.awaitFresh(), digest, this::report), null));
            } catch (ApiException failure) {
                write(new VerificationLine(null, null, Problems.from(failure)));
            } catch (UncheckedIOException gone) {
                throw gone.getCause();
            }
        }

        private void report(Verifier.Progress progress) {
            if (System.nanoTime() - dueNanos >= 0) {
                dueNanos = System.nanoTime() + PROGRESS_INTERVAL.toNanos();
                write(new VerificationLine(progress, null, null));
            }
        }

        private void write(VerificationLine line) {
            try {
                out.write((json.writeValueAsString(line) + "\n").getBytes(UTF_8));
                out.flush();
            } catch (IOException gone) {
                throw new UncheckedIOException(gone);
            }
        }
    }
}
