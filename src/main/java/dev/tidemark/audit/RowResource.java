package dev.tidemark.audit;

import dev.tidemark.audit.past.PastRow;
import dev.tidemark.audit.past.PastRows;
import dev.tidemark.audit.past.RowPage;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.delivery.export.CsvColumn;
import dev.tidemark.delivery.export.Export;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.delivery.live.Delivery;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.feed.search.Search;
import dev.tidemark.feed.search.SearchTurns;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.TableChangedException;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/rows")
@RolesAllowed("auditor")
@Tag(name = "Audit")
public class RowResource {
    private static final String ROW = """
            {"key": {"id": 7}, "row": {"id": 7, "status": "paid"}, "version": 42, "createdVersion": 3, "context": null}""";
    private static final Set<String> NUMBERS_AS_STRINGS = Set.of("int8", "numeric", "money");

    /** Describes what {@link PastRow} writes. */
    @Schema(
            name = "Row",
            requiredProperties = {"key", "row"})
    public record RowDescription(
            Map<String, Object> key,
            Map<String, Object> row,

            @Schema(description = "Of its last change until then; null beyond history") @Nullable
            Long version,

            @Schema(description = "Of its insert; null beyond history") @Nullable
            Long createdVersion,

            @Schema(description = "Of its last change until then") @Nullable
            Object context,

            @Schema(description = "Columns that are null only because their values were erased") @Nullable
            List<String> erased,

            @Schema(
                    description =
                            "Columns that `row` leaves out: a migration took their values, and the log never had them")
            @Nullable
            List<String> unknown) {}

    @Schema(
            name = "RowPage",
            requiredProperties = {"items", "hasMore", "version", "committedAt"})
    public record PageDescription(
            List<RowDescription> items,

            @Schema(description = "The next page's `cursor`. A page may be empty and still have one.") @Nullable
            String next,

            boolean hasMore,

            @Schema(description = "The last commit that the rows reflect")
            long version,

            Instant committedAt) {}

    private final Sealer sealer;
    private final LogStore log;
    private final PastRows pastRows;
    private final Delivery delivery;
    private final PageBudget budget;
    private final Searches searches;
    private final SearchTurns turns;

    RowResource(
            Sealer sealer,
            LogStore log,
            PastRows pastRows,
            Delivery delivery,
            PageBudget budget,
            Searches searches,
            SearchTurns turns) {
        this.searches = searches;
        this.turns = turns;
        this.budget = budget;
        this.sealer = sealer;
        this.log = log;
        this.pastRows = pastRows;
        this.delivery = delivery;
    }

    @GET
    @Produces({MediaType.APPLICATION_JSON, ExportFormat.CSV_TYPE, ExportFormat.NDJSON_TYPE})
    @Operation(operationId = "listRows", summary = "Read a table's rows, now or as of a time, token or version")
    @APIResponse(
            responseCode = "200",
            description = "A page of rows, or all of them as CSV or NDJSON",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = PageDescription.class),
                        example = "{\"items\": [" + ROW + "], \"next\": null, \"hasMore\": false, \"version\": 57,"
                                + " \"committedAt\": \"2027-01-02T09:30:00.123456Z\"}"),
                @Content(
                        mediaType = ExportFormat.CSV_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = "id,status,_version,_createdVersion,_context,_erased,_unknown\n7,paid,42,3,,,\n"),
                @Content(
                        mediaType = ExportFormat.NDJSON_TYPE,
                        schema = @Schema(implementation = RowDescription.class),
                        example = ROW)
            })
    @APIResponse(responseCode = "404", description = "table_not_tracked: the table has no history, or no present")
    @APIResponse(responseCode = "409", description = "conflict: the service's role may not read all of the table")
    @APIResponse(
            responseCode = "410",
            description = "history_incomplete, token_expired or token_diverged: the log cannot answer exactly")
    @APIResponse(responseCode = "422", description = "key_required: the table has no key")
    public CompletionStage<byte @Nullable []> list(
            @Context RoutingContext request,
            @BeanParam RowParameters parameters,
            @QueryParam("limit") @DefaultValue("1000") int limit) {
        Items.requireLimit(limit);
        var format = ExportFormat.of(request);
        var pages = new Pages(Caller.of(request), parameters, format.isPresent() ? Export.PART_ITEMS : limit);
        return format.isPresent()
                ? delivery.export(request, format.get(), "rows", pages)
                : EventLoop.of(request)
                        .<byte @Nullable []>blocking(() -> budget.read(
                                maxBytes -> pages.next(maxBytes).toPage().json()));
    }

    /** Before a swap, the name meant the table that was replaced, not the copy that was still being filled. */
    private static Table holderOfName(Coverage coverage, Mark moment) {
        return coverage.departed().values().stream()
                .filter(departure -> departure.mark().isAfter(moment))
                .min(Comparator.comparing(departure -> departure.mark().position()))
                .flatMap(departure -> coverage.catalog().byId(departure.tableId()))
                .orElse(coverage.tables().iterator().next());
    }

    /** One request's pages. */
    private final class Pages implements Export.Source {
        private final Caller caller;
        private final RowParameters parameters;
        private final int limit;
        private @Nullable RowPage last;

        Pages(Caller caller, RowParameters parameters, int limit) {
            this.caller = caller;
            this.parameters = parameters;
            this.limit = limit;
        }

        @Override
        public Items next(long maxBytes) {
            return parameters.searched().isEmpty() ? read(maxBytes) : turns.take(() -> read(maxBytes));
        }

        private Items read(long maxBytes) {
            var end = parameters.end();
            var head = sealer.awaitSettled(end.orElse(Instant.EPOCH));
            var coverage = Coverage.tables(List.of(parameters.tableName()), head.catalog(), caller);
            var cursor = last == null
                    ? log.snapshot(connection -> parameters.start(connection, head, coverage, end))
                    : last.next().orElseThrow();
            var table = holderOfName(coverage, cursor.moment()).requireKey();
            if (last != null && last.shape().tableId() != table.id()) {
                throw new TableChangedException(table.name());
            }
            if (cursor.current() && !table.isLive()) {
                throw new ApiException(
                        ErrorCode.TABLE_NOT_TRACKED,
                        table.name() + " is not being tracked now.",
                        "Read its history with GET /v1/changes, or one row's past with key and at.");
            }
            Search search = parameters.searched().isEmpty()
                    ? null
                    : log.snapshot(connection -> searches.read(connection, parameters.searched(), coverage));
            BiPredicate<Shape, PastRow> wanted =
                    (shape, row) -> search == null || search.matches(shape, row.row(), row.erased());
            var key = parameters.key();
            var page = key == null
                    ? pastRows.page(head, caller, table.id(), cursor, limit, maxBytes, wanted)
                    : pastRows.one(
                            head,
                            caller,
                            table.id(),
                            cursor,
                            key,
                            end.map(time -> time.minusNanos(1)).orElse(null),
                            wanted);
            last = page;
            var items = new Items(limit);
            page.rows()
                    .forEach(row -> (search == null ? row : row.with(search.shown(page.shape(), row.row())))
                            .write(items.add()));
            var next = page.next().map(rest -> rest.toToken(coverage).toString());
            return items.finish(next.orElse(null), next.isPresent())
                    .with("version", page.moment().version())
                    .with("committedAt", Times.format(page.moment().committedAt()));
        }

        @Override
        public List<CsvColumn> columns() {
            return Stream.concat(
                            Objects.requireNonNull(last).shape().capturedColumns().stream()
                                    .map(column -> new CsvColumn(
                                            column.name(),
                                            "row",
                                            column.name(),
                                            NUMBERS_AS_STRINGS.contains(
                                                    column.form().path("kind").asText()))),
                            Stream.of("version", "createdVersion", "context", "erased", "unknown")
                                    .map(member -> new CsvColumn("_" + member, member, null, false)))
                    .toList();
        }
    }
}
