package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How an admin asked for a table or a schema to be tracked. */
@Schema(description = "In a PUT, a member that is left out stays as it is, and null clears one")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TrackingOptions(
        @Schema(description = "`rows` (the default) keeps values; `keys` keeps keys and changed column names") @Nullable
        CaptureMode capture,

        @Schema(description = "Columns whose values are never kept or served. They stay excluded when renamed.")
        @Nullable
        List<String> excludeColumns,

        @Schema(description = "The only columns to capture beside the key. Columns added later are left out.") @Nullable
        List<String> includeColumns,

        @Schema(description = "A unique index on non-null columns, to use in place of the primary key") @Nullable
        String key,

        @Nullable Retention retention,

        @Schema(description = "Stops every purge and erasure of the history") @Nullable
        Boolean hold) {

    public static final TrackingOptions DEFAULTS = new TrackingOptions(null, null, null, null, null, null);

    public TrackingOptions {
        if (excludeColumns != null && includeColumns != null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "Both excludeColumns and includeColumns were given.", "Send only one.");
        }
        if (Stream.of(excludeColumns, includeColumns)
                .anyMatch(names ->
                        names != null && names.stream().anyMatch(name -> name == null || name.contains("\0")))) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A column list holds null or a NUL character.",
                    "List column names only.");
        }
    }

    public CaptureMode captureOrDefault() {
        return capture == null ? CaptureMode.ROWS : capture;
    }

    /** The entries of {@code excludeColumns} that spell this name, letter case and outer spaces aside. */
    public Stream<String> exclusionsLike(String column) {
        return Stream.ofNullable(excludeColumns)
                .flatMap(List::stream)
                .filter(listed -> listed.strip().equalsIgnoreCase(column.strip()));
    }

    /** Whether these options capture a column of this name that is not part of the key. */
    public boolean captures(String column) {
        return includeColumns != null
                ? includeColumns.contains(column)
                : excludeColumns == null || !excludeColumns.contains(column);
    }
}
