package dev.tidemark.log.gap;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.TableName;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link Gap} as answers give it. */
@Schema(
        name = "Gap",
        description =
                "A stretch in which the log does not tell what happened to a table. It may reach beyond the range.",
        requiredProperties = {"table", "reason"})
public record NamedGap(
        TableName table,

        @Schema(format = "date-time", description = "Null if it reaches back to the beginning") @Nullable
        String from,

        @Schema(format = "date-time", description = "Null while it lasts") @Nullable
        String to,

        @Schema(
                description =
                        "`purged`, `archived`, `before_tracking`, `not_granted`, or the reason of the reset that began it."
                                + " In partial net changes also `no_key`, `key_erased` or `left_schema`.")
        String reason,

        @Schema(description = "If present, only the values of these columns are in doubt")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> columns) {

    /** A table has its present name, or the last one that it had in the scope's schema. */
    public static List<NamedGap> of(Collection<Gap> gaps, Coverage coverage) {
        return gaps.stream().map(gap -> of(gap, coverage)).toList();
    }

    public static NamedGap of(Gap gap, Coverage coverage) {
        var departure = coverage.departed().get(gap.tableId());
        return new NamedGap(
                departure != null
                        ? departure.formerName()
                        : coverage.catalog().byId(gap.tableId()).orElseThrow().name(),
                gap.after().committedAtText(),
                gap.until() == null ? null : gap.until().committedAtText(),
                gap.reason(),
                gap.columns());
    }

    /** For pages that are written as bytes. */
    public void write(JsonBuffer out) {
        out.appendAscii("{\"table\":").appendString(table.toString());
        out.appendAscii(",\"from\":" + quoted(from) + ",\"to\":" + quoted(to) + ",\"reason\":" + quoted(reason));
        if (!columns.isEmpty()) {
            out.appendAscii(",\"columns\":").append(StoredJson.write(columns).getBytes(StandardCharsets.UTF_8));
        }
        out.append('}');
    }

    private static String quoted(@Nullable String ascii) {
        return ascii == null ? "null" : '"' + ascii + '"';
    }
}
