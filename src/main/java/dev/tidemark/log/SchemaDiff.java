package dev.tidemark.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The {@code diff} in a ddl entry's detail. */
@Schema(description = "What a schema change did to one table, read from the catalogs. Empty parts are left out.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SchemaDiff(
        @Schema(description = "New columns") List<AddedColumn> added,
        @Schema(description = "Dropped columns") List<TypedColumn> dropped,
        @Schema(description = "Renamed columns") List<Renaming> renamed,

        @Schema(description = "Columns whose type, or the make-up of whose type, changed, or that `USING` rewrote")
        List<Retyping> retyped,

        @Schema(description = "Columns in whose values, and arrays of them, an enum label has a new name")
        List<Relabelling> relabelled,

        @Schema(description = "Columns that gained or lost NOT NULL, a default or generation")
        List<String> altered,

        @Nullable KeyChange key,
        @Nullable Renaming name,
        List<String> indexesAdded,
        List<String> indexesDropped,
        List<String> constraintsAdded,
        List<String> constraintsDropped,
        List<String> partitionsAdded,
        List<String> partitionsDropped) {

    @Schema(requiredProperties = {"name", "type"})
    public record TypedColumn(String name, String type) {}

    @Schema(requiredProperties = {"name", "type"})
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record AddedColumn(
            String name,
            String type,

            @Schema(
                    implementation = Object.class,
                    description =
                            "What existing rows got. Left out for NULL, for an excluded column, and if a reset names the column.")
            @JsonRawValue
            @Nullable
            String value) {}

    @Schema(requiredProperties = {"from", "to"})
    public record Renaming(String from, String to) {}

    @Schema(requiredProperties = {"name", "from", "to"})
    public record Retyping(
            String name,
            String from,
            String to,

            @Schema(description = "Every value is the same as before, though its JSON may have the new type's form")
            boolean lossless) {}

    @Schema(requiredProperties = {"name", "from", "to"})
    public record Relabelling(String name, String from, String to) {}

    @Schema(requiredProperties = {"from", "to"})
    public record KeyChange(List<String> from, List<String> to) {}

    public static final SchemaDiff NONE = ofColumns(List.of(), List.of());

    public static SchemaDiff ofColumns(List<AddedColumn> added, List<TypedColumn> dropped) {
        List<String> none = List.of();
        return new SchemaDiff(
                added, dropped, List.of(), List.of(), List.of(), none, null, null, none, none, none, none, none, none);
    }
}
