package dev.tidemark.audit;

import dev.tidemark.audit.count.Activity;
import dev.tidemark.audit.count.ActivityStore;
import dev.tidemark.audit.count.Attribution;
import dev.tidemark.audit.count.Attributions;
import dev.tidemark.audit.count.Transactions;
import dev.tidemark.audit.revert.RevertConflict;
import dev.tidemark.audit.revert.Reverted;
import dev.tidemark.audit.revert.Reverts;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Order;
import dev.tidemark.feed.listing.RangeParameters;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Scopes;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.feed.search.SearchTurns;
import dev.tidemark.log.Head;
import dev.tidemark.log.count.Transaction;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1")
@RolesAllowed("auditor")
@Tag(name = "Audit", description = "Past states, transactions, revert and erasure")
public class TransactionResource {
    private static final int MAX_BUCKETS = 500;
    private static final String COUNTS =
            "\"insert\": 1, \"update\": 2, \"delete\": 0, \"truncate\": 0, \"ddl\": 0, \"reset\": 0";
    private static final String TRANSACTION = """
            {"version": 42, "committedAt": "2027-01-02T09:30:00.123456Z", "sealedAt": "2027-01-02T09:30:00.125001Z",
             "actor": "user-17", "context": {"reason": "refund"}, "dbUser": "shop", "dbRole": null, "entries": 3,
             "since": "EHkT0wQAKgHA", "until": "EHkT0wQAKgDA", "tables": [{"table": "public.orders",
            """ + COUNTS + "}]}";
    private static final String NOT_TRACKED = "table_not_tracked: the scope names a table that has no history";
    private static final String GONE =
            "token_expired, token_diverged or history_incomplete: the range cannot be answered in full";

    private static final int BYTES_PER_TRANSACTION = 300;

    private final Sealer sealer;
    private final Scopes scopes;
    private final Transactions transactions;
    private final ActivityStore activity;
    private final Attributions attributions;
    private final Reverts reverts;
    private final PageBudget budget;
    private final SearchTurns turns;

    TransactionResource(
            Sealer sealer,
            Scopes scopes,
            Transactions transactions,
            ActivityStore activity,
            Attributions attributions,
            Reverts reverts,
            SearchTurns turns,
            PageBudget budget) {
        this.turns = turns;
        this.budget = budget;
        this.sealer = sealer;
        this.scopes = scopes;
        this.transactions = transactions;
        this.activity = activity;
        this.attributions = attributions;
        this.reverts = reverts;
    }

    @GET
    @Path("/transactions")
    @Operation(operationId = "listTransactions", summary = "List transactions: who, when, why, and counts per table")
    @APIResponse(
            responseCode = "200",
            description = "A page of transactions",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Transactions.Page.class),
                            example = "{\"items\": [" + TRANSACTION
                                    + "], \"next\": null, \"hasMore\": false, \"gaps\": []}"))
    @APIResponse(responseCode = "404", description = NOT_TRACKED)
    @APIResponse(responseCode = "410", description = GONE)
    public Transactions.Page list(
            @Context SecurityContext security,
            @BeanParam ScopeParameters scope,
            @BeanParam RangeParameters range,
            @QueryParam("actor") @Parameter(description = "Only those with an entry of this actor") @Nullable
                    String actor,
            @BeanParam SearchParameters search,
            @QueryParam("order") @DefaultValue("asc") Order order,
            @QueryParam("cursor") @Parameter(description = "The previous page's `next`") @Nullable String cursor,
            @QueryParam("limit") @DefaultValue("1000") int limit) {
        var query = new Transactions.Query(
                range.parse(),
                ChangeQuery.parseCursor(cursor),
                actor,
                search,
                order == Order.DESC,
                Items.requireLimit(limit));
        var head = sealer.awaitSettled(query.range().settleUntil());
        var coverage = cover(scope, head, security);
        Supplier<Transactions.Page> page = () -> budget.read(
                maxBytes -> transactions.list(head, coverage, query.atMost(maxBytes / BYTES_PER_TRANSACTION)));
        return search.isEmpty() ? page.get() : turns.take(page);
    }

    @GET
    @Path("/transactions/{version}")
    @Operation(operationId = "getTransaction", summary = "Describe one transaction")
    @APIResponse(
            responseCode = "200",
            description = "The transaction, as far as it lies in the scope",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Transaction.class),
                            example = TRANSACTION))
    @APIResponse(responseCode = "404", description = "not_found: it has no entry in the scope")
    @APIResponse(responseCode = "410", description = "history_incomplete: all of it may have been purged")
    public Transaction get(
            @Context SecurityContext security,
            @PathParam("version") @Parameter(example = "42") long version,
            @BeanParam ScopeParameters scope) {
        var head = sealer.awaitFresh();
        return transactions.get(head, cover(scope, head, security), version);
    }

    @POST
    @Path("/transactions/{version}/revert")
    @RolesAllowed("admin")
    @Operation(operationId = "revertTransaction", summary = "Undo a transaction as a new, logged one")
    @APIResponse(
            responseCode = "200",
            description = "What was written, or would be",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Reverted.class),
                            example = """
                                    {"reverted": 42, "dryRun": false, "version": 57, "total": 1, "changes": [
                                      {"table": "public.orders", "op": "update", "key": {"id": 7},
                                       "before": {"id": 7, "status": "paid"}, "after": {"id": 7, "status": "new"}}]}"""))
    @APIResponse(responseCode = "404", description = "not_found: no transaction has this version")
    @APIResponse(
            responseCode = "409",
            description =
                    "conflict: the log lacks values, or rows have changed since. `conflicts` lists up to 100 of those.")
    @APIResponse(responseCode = "410", description = "history_incomplete: some of it has been purged")
    @APIResponse(responseCode = "413", description = "too_large: its entries take over 32 MB")
    @APIResponse(responseCode = "422", description = "key_required: it changed a table that has no key")
    public Response revert(
            @Context SecurityContext security,
            @PathParam("version") @Parameter(example = "42") long version,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = "Try it, and roll back")
                    boolean dryRun) {
        try {
            return Response.ok(reverts.revert(Caller.of(security), version, dryRun), MediaType.APPLICATION_JSON)
                    .build();
        } catch (RevertConflict conflict) {
            return conflict.toResponse();
        }
    }

    @GET
    @Path("/activity")
    @Operation(operationId = "getActivity", summary = "Count entries per bucket of time and operation")
    @APIResponse(
            responseCode = "200",
            description = "The counts. With no range, of all history that is kept.",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Activity.class),
                            example = """
                                    {"from": "2027-01-02T09:00:00Z", "to": "2027-01-02T10:00:00Z", "bucketSeconds": 3600,
                                     "total": 3, "gaps": [], "buckets": [{"at": "2027-01-02T09:00:00Z",
                                    """ + COUNTS + "}]}"))
    @APIResponse(responseCode = "404", description = NOT_TRACKED)
    @APIResponse(responseCode = "410", description = GONE)
    public Activity activity(
            @Context SecurityContext security,
            @BeanParam ScopeParameters scope,
            @BeanParam RangeParameters range,
            @QueryParam("buckets")
                    @DefaultValue("60")
                    @Parameter(description = "The most buckets to give, from 2 to 500")
                    int buckets) {
        if (buckets < 2 || buckets > MAX_BUCKETS) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "buckets was " + buckets + ".", "Use 2 to " + MAX_BUCKETS + ".");
        }
        var request = range.parse();
        var head = sealer.awaitSettled(request.settleUntil());
        return activity.read(head, cover(scope, head, security), request, buckets);
    }

    @GET
    @Path("/attribution")
    @Operation(operationId = "getAttribution", summary = "Count the newest changes that have no actor")
    @APIResponse(
            responseCode = "200",
            description = "The counts, with the tables and logins of those changes",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Attribution.class),
                            example = """
                                    {"changes": 5000, "withoutActor": 120, "from": "2027-01-02T09:00:00Z",
                                     "writers": [{"table": "public.orders", "dbUser": "cron", "changes": 120}]}"""))
    @APIResponse(responseCode = "404", description = NOT_TRACKED)
    @APIResponse(responseCode = "410", description = GONE)
    public Attribution attribution(
            @Context SecurityContext security, @BeanParam ScopeParameters scope, @BeanParam RangeParameters range) {
        var request = range.parse();
        var head = sealer.awaitSettled(request.settleUntil());
        return attributions.read(head, cover(scope, head, security), request);
    }

    private Coverage cover(ScopeParameters scope, Head head, SecurityContext security) {
        return scopes.cover(scope, head, Caller.of(security)).join();
    }
}
