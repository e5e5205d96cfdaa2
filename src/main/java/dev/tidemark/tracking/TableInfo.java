package dev.tidemark.tracking;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.capture.schema.CaptureHealth;
import dev.tidemark.catalog.ArchiveAfter;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.TableName;
import dev.tidemark.log.archive.ArchiveSize;
import dev.tidemark.retention.Grace;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "A table and how it is tracked",
        requiredProperties = {"table", "tracked", "status", "columns", "leftOut"})
public record TableInfo(
        TableName table,
        boolean tracked,
        TableStatus status,

        @Schema(description = "Why it is not being captured, or cannot be", nullable = true) @Nullable
        String problem,

        List<ColumnInfo> columns,

        @Schema(description = "The key's columns, or null if it has none", nullable = true) @Nullable
        List<String> key,

        @Schema(description = "All that apply, with today's column names, ready to send back in a PUT")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        TrackingOptions options,

        @Schema(description = "Those of `options` that were set on the table itself")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        TrackingOptions ownOptions,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OptionSources optionSources,

        @Schema(description = "The columns whose values are not captured")
        List<LeftOutColumn> leftOut,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Retention effectiveRetention,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ArchiveAfter effectiveArchiveAfter,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Grace grace,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DdlSource ddlSource,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CaptureHealth health,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable HistorySize size,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ArchiveSize archive,

        @Schema(description = "The oldest valid token in this table's scope")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String minToken) {

    @Schema(requiredProperties = {"name", "type", "captured", "generated"})
    public record ColumnInfo(
            String name,
            String type,
            boolean captured,
            boolean generated,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Omission leftOut) {}

    @Schema(requiredProperties = {"column", "reason"})
    public record LeftOutColumn(String column, Omission reason) {}

    @Schema(
            description = "Where each option comes from. `leftOut` says that for each exclusion.",
            requiredProperties = {"capture", "includeColumns", "key", "retention", "archiveAfter", "hold"})
    public record OptionSources(
            OptionSource capture,
            OptionSource includeColumns,
            OptionSource key,
            OptionSource retention,
            OptionSource archiveAfter,
            OptionSource hold) {}

    public enum OptionSource {
        @JsonProperty("table")
        TABLE,
        @JsonProperty("schema")
        SCHEMA,
        @JsonProperty("default")
        DEFAULT
    }

    @Schema(description = "Event triggers give each statement with its author. The catalogs give only its effect.")
    public enum DdlSource {
        @JsonProperty("event_triggers")
        EVENT_TRIGGERS,
        @JsonProperty("catalogs")
        CATALOGS
    }

    @Schema(
            description = "The table's share of the log, estimated from a sample once the log is large",
            requiredProperties = {"entries", "bytes"})
    public record HistorySize(long entries, long bytes) {}
}
