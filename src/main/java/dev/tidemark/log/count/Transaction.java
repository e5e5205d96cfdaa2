package dev.tidemark.log.count;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tidemark.db.TableName;
import dev.tidemark.log.gap.NamedGap;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** One committed transaction, as far as it lies in a scope. */
@Schema(
        description = "A committed transaction. Who and why are those of its first entry that matches.",
        requiredProperties = {"version", "committedAt", "sealedAt", "entries", "tables", "since", "until"})
public record Transaction(
        long version,
        @Schema(format = "date-time") String committedAt,

        @Schema(format = "date-time", description = "The true commit lies between `committedAt` and this")
        String sealedAt,

        @Nullable String actor,

        @JsonRawValue @Schema(implementation = Object.class, description = "Any JSON") @Nullable
        String context,

        @Nullable String dbUser,
        @Nullable String dbRole,
        long entries,
        List<TableCounts> tables,

        @Schema(description = "With `until`, the range of its entries in /v1/changes, in the same scope")
        String since,

        String until,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Schema(
                description =
                        "Only when it is asked for by itself, and there are any: the tables whose part in it is not known")
        @Nullable
        List<NamedGap> gaps) {

    public Transaction with(List<NamedGap> itsGaps) {
        return new Transaction(
                version, committedAt, sealedAt, actor, context, dbUser, dbRole, entries, tables, since, until, itsGaps);
    }

    public record TableCounts(
            TableName table, @JsonUnwrapped OpCounts counts) {}
}
