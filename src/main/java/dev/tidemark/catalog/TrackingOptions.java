package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.problem.ApiException;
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

        @Schema(
                description =
                        "Columns to capture though they are named like credentials, or another table excludes them")
        @Nullable
        List<String> keepColumns,

        @Schema(description = "Of a schema only: tables to skip. `*` stands for any text, as in `tmp_*`.") @Nullable
        List<String> excludeTables,

        @Schema(description = "A unique index on non-null columns, to use in place of the primary key") @Nullable
        String key,

        @Nullable Retention retention,
        @Nullable ArchiveAfter archiveAfter,

        @Schema(description = "Stops every purge and erasure of the history") @Nullable
        Boolean hold) {

    public static final TrackingOptions DEFAULTS =
            new TrackingOptions(null, null, null, null, null, null, null, null, null);

    public TrackingOptions {
        if (Stream.of(excludeColumns, includeColumns, keepColumns, excludeTables)
                .anyMatch(names ->
                        names != null && names.stream().anyMatch(name -> name == null || name.contains("\0")))) {
            throw ApiException.invalid("A list of names holds null or a NUL character.", "List names only.");
        }
    }

    public TrackingOptions withColumns(
            @Nullable List<String> excluded, @Nullable List<String> included, @Nullable List<String> kept) {
        return new TrackingOptions(
                capture, excluded, included, kept, excludeTables, key, retention, archiveAfter, hold);
    }

    public TrackingOptions withKey(@Nullable String index) {
        return new TrackingOptions(
                capture,
                excludeColumns,
                includeColumns,
                keepColumns,
                excludeTables,
                index,
                retention,
                archiveAfter,
                hold);
    }

    public TrackingOptions withExcludeTables(@Nullable List<String> tables) {
        return new TrackingOptions(
                capture, excludeColumns, includeColumns, keepColumns, tables, key, retention, archiveAfter, hold);
    }

    /** A table's options on top of others. Exclusions, kept columns and holds add up, and the rest take precedence. */
    TrackingOptions over(TrackingOptions base) {
        return new TrackingOptions(
                capture != null ? capture : base.capture,
                union(excludeColumns, base.excludeColumns),
                includeColumns != null ? includeColumns : base.includeColumns,
                union(keepColumns, base.keepColumns),
                null,
                key != null ? key : base.key,
                retention != null ? retention : base.retention,
                archiveAfter != null ? archiveAfter : base.archiveAfter,
                base.holds() ? Boolean.TRUE : hold);
    }

    public boolean holds() {
        return Boolean.TRUE.equals(hold);
    }

    /** Every name in the column lists. */
    public Stream<String> columnNames() {
        return Stream.of(excludeColumns, includeColumns, keepColumns)
                .flatMap(Stream::ofNullable)
                .flatMap(List::stream);
    }

    private static @Nullable List<String> union(@Nullable List<String> one, @Nullable List<String> other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }
}
