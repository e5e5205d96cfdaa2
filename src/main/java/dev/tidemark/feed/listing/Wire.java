package dev.tidemark.feed.listing;

import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.log.Op;
import dev.tidemark.log.SchemaDiff;
import dev.tidemark.log.gap.NamedGap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** This package's answers as OpenAPI describes them. They are written as bytes, so these records are never built. */
public final class Wire {
    public static final String LIMIT =
            "Items per page: 1,000 by default, at most 50,000. A page also ends at about 8 MB.";
    public static final String PARTIAL = "Answer with what is known, and name the rest in `gaps`, in place of a 410";
    public static final String GAPS = "Where the log does not tell what happened to a table of the scope, in what is"
            + " left of the range. No filter hides one, and a later page may repeat it.";
    public static final String NOT_TRACKED = "table_not_tracked or not_found: the scope names nothing that is tracked.";
    public static final String GONE = "token_expired or history_incomplete: the range reaches into purged history,"
            + " or into archived history on a call other than /v1/changes."
            + " token_diverged: the token is from another database, or from a future lost in a restore.";

    public static final String TOKEN = "EE3xAYsxASoAwOSn8bDJmQM2cFqV";
    public static final String COMMIT = "\"version\": 42, \"committedAt\": \"2027-01-02T09:30:00.123456Z\"";

    private static final String WHO = "\"actor\": \"user-17\", \"context\": {\"reason\": \"refund\"}";
    private static final String ENTRY = "{\"token\": \"" + TOKEN + "\", " + COMMIT + ", \"position\": 0, " + WHO
            + ", \"dbUser\": \"shop\", \"dbRole\": \"shop_writer\", \"table\": \"public.orders\", ";
    private static final String UPDATE = "\"op\": \"update\", \"key\": {\"id\": \"7\"}, \"changed\": [\"status\"], "
            + "\"before\": {\"id\": \"7\", \"status\": \"new\"}, \"after\": {\"id\": \"7\", \"status\": \"paid\"}";
    private static final String PAGE_END = "], \"next\": \"" + TOKEN + "\", \"hasMore\": false}";

    public static final String CHANGE = ENTRY + UPDATE + ", \"last\": true}";
    public static final String CHANGE_PAGE = "{\"gaps\": [], \"items\": [" + CHANGE + PAGE_END;
    public static final String NET_CHANGE =
            "{\"table\": \"public.orders\", " + UPDATE + ", \"createdVersion\": null, " + COMMIT + ", " + WHO + "}";
    public static final String NET_CHANGE_PAGE = "{\"gaps\": [], \"items\": [" + NET_CHANGE
            + "], \"next\": null, \"hasMore\": false, \"until\": \"" + TOKEN + "\"}";
    public static final String DDL =
            ENTRY + "\"command\": \"ALTER TABLE\", \"statement\": \"alter table orders add note text\", "
                    + "\"diff\": {\"added\": [{\"name\": \"note\", \"type\": \"text\"}]}}";
    public static final String DDL_PAGE = "{\"items\": [" + DDL + PAGE_END;

    private static final String COMPLETE_FROM =
            "Only if no start was given: nothing after this time has been purged. Null if nothing has been.";
    private static final String CONTEXT = "What the writer set in tidemark.context: any JSON value";
    private static final String ERASED = "The columns that an erasure emptied, and $key, $actor or $context";

    private Wire() {}

    @Schema(
            description = "One entry of the log",
            requiredProperties = {"token", "version", "position", "committedAt", "table", "op", "last"})
    record Change(
            @Schema(description = "Resumes after this entry")
            String token,

            @Schema(description = "The transaction's number")
            long version,

            @Schema(description = "The entry's place in its transaction")
            int position,

            Instant committedAt,

            @Schema(description = "The table's name at the time")
            String table,

            Op op,
            @Schema(nullable = true) Map<String, Object> key,

            @Schema(description = "On the insert of a key change")
            Map<String, Object> previousKey,

            @Schema(
                    description =
                            "PostgreSQL's text of replaced values that `before` does not spell exactly, such as a JSON null. Null for one over 4 MB.")
            Map<String, Object> beforeText,

            @Schema(nullable = true, description = "The columns that an update changed")
            List<String> changed,

            @Schema(nullable = true) Map<String, Object> before,
            @Schema(nullable = true) Map<String, Object> after,

            @Schema(description = "On a reset: why the table must be reloaded")
            String reason,

            @Schema(
                    description =
                            "On a reset that concerns only these columns. The table's other values and its keys are intact.")
            List<String> columns,

            @Schema(nullable = true, description = "On a ddl entry")
            String command,

            @Schema(nullable = true, description = "On a ddl entry")
            String statement,

            SchemaDiff diff,

            @Schema(description = "On an erase entry, which only `op=erase` gives: the erasure's id")
            Long erasure,

            @Schema(description = "On an erase entry: up to 1,000 entries that it blanked")
            List<ErasedEntry> targets,

            @Schema(description = ERASED) List<String> erased,

            @Schema(nullable = true, description = "The writer's own claim, from tidemark.actor")
            String actor,

            @Schema(nullable = true, description = CONTEXT) Object context,

            @Schema(nullable = true, description = "The login")
            String dbUser,

            @Schema(nullable = true, description = "The role that was set")
            String dbRole,

            @Schema(description = "Whether this is its transaction's final matching entry")
            boolean last) {}

    @Schema(
            description = "An entry that an erasure blanked",
            requiredProperties = {"version", "position", "erased"})
    record ErasedEntry(
            long version,
            int position,
            @Schema(description = ERASED) List<String> erased) {}

    @Schema(
            description = "A page of entries",
            requiredProperties = {"items", "next", "hasMore", "gaps"})
    public record ChangePage(
            List<Change> items,

            @Schema(nullable = true, description = "Send it as since. With order=desc, as cursor; null at the end.")
            String next,

            boolean hasMore,

            @Schema(description = GAPS) List<NamedGap> gaps,

            @Schema(nullable = true, description = COMPLETE_FROM)
            Instant completeFrom,

            @Schema(description = SearchParameters.SEARCHED_TO)
            Instant searchedTo) {}

    @Schema(
            description = "How one key differs between the start and the end of a range, or a truncate",
            requiredProperties = {"table", "op", "version", "committedAt"})
    record NetChangeItem(
            String table,

            @Schema(enumeration = {"insert", "update", "delete", "truncate"})
            String op,

            @Schema(nullable = true) Map<String, Object> key,
            @Schema(nullable = true) Map<String, Object> before,
            @Schema(nullable = true) Map<String, Object> after,
            @Schema(nullable = true) List<String> changed,
            @Schema(description = ERASED) List<String> erased,

            @Schema(
                    description =
                            "Columns that `before` or `after` leaves out, since a migration in the range rewrote them")
            List<String> unknown,

            @Schema(nullable = true, description = "The version that inserted the row, if it is in the range")
            Long createdVersion,

            @Schema(description = "Of the last change, as are committedAt, actor and context")
            long version,

            Instant committedAt,
            @Schema(nullable = true) String actor,
            @Schema(nullable = true, description = CONTEXT) Object context) {}

    @Schema(
            description = "A page of net changes",
            requiredProperties = {"items", "next", "hasMore", "until", "gaps"})
    public record NetChangePage(
            List<NetChangeItem> items,

            @Schema(nullable = true, description = "Send it as cursor. Null at the end.")
            String next,

            boolean hasMore,

            @Schema(description = "The end of the range, and since of the next one")
            String until,

            @Schema(description = GAPS) List<NamedGap> gaps,

            @Schema(nullable = true, description = COMPLETE_FROM)
            Instant completeFrom) {}

    @Schema(
            description = "One table's part in a schema change",
            requiredProperties = {"token", "version", "position", "committedAt", "table", "diff"})
    record DdlChange(
            String token,
            long version,
            int position,
            Instant committedAt,
            String table,

            @Schema(nullable = true, description = "Null if the change was found by comparing catalogs")
            String command,

            @Schema(nullable = true) String statement,
            SchemaDiff diff,
            @Schema(nullable = true) String actor,
            @Schema(nullable = true, description = CONTEXT) Object context,
            @Schema(nullable = true) String dbUser,
            @Schema(nullable = true) String dbRole) {}

    @Schema(
            description = "A page of schema changes",
            requiredProperties = {"items", "next", "hasMore"})
    public record DdlPage(
            List<DdlChange> items,

            @Schema(nullable = true, description = "Send it as cursor. With order=desc it is null at the end.")
            String next,

            boolean hasMore,

            @Schema(nullable = true, description = "Always null: schema history is never purged")
            Instant completeFrom) {}
}
