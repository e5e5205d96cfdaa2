package dev.tidemark.compat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        name = "WatermelonTableChanges",
        description = "One table's changes, as WatermelonDB gives and takes them",
        requiredProperties = {"created", "updated", "deleted"})
public record MelonTableChanges(
        @Schema(type = SchemaType.ARRAY, implementation = Object.class)
        List<ObjectNode> created,

        @Schema(type = SchemaType.ARRAY, implementation = Object.class)
        List<ObjectNode> updated,

        List<String> deleted) {

    public MelonTableChanges {
        if (Stream.of(created, updated, deleted)
                        .anyMatch(list -> list == null || list.stream().anyMatch(Objects::isNull))
                || Stream.concat(created.stream(), updated.stream())
                        .anyMatch(record -> !record.path(MelonValues.ID).isTextual())) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A table's changes lack 'created', 'updated' or 'deleted', or a record lacks its 'id'.",
                    "Send the changes as pushChanges gets them.");
        }
    }

    Stream<ObjectNode> records() {
        return Stream.concat(created.stream(), updated.stream());
    }

    Set<String> ids() {
        return Stream.concat(records().map(record -> record.path(MelonValues.ID).asText()), deleted.stream())
                .collect(Collectors.toSet());
    }
}
