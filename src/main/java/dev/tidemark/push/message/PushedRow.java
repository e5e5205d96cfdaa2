package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.db.TableName;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The key and the row are JSON texts. */
@JsonInclude(JsonInclude.Include.ALWAYS)
@Schema(
        description = "The server's row for one mutation",
        requiredProperties = {"mutation", "table", "key", "changed"})
public record PushedRow(
        @Schema(description = "The mutation's index in its transaction")
        int mutation,

        TableName table,

        @Schema(implementation = Object.class, type = SchemaType.OBJECT, additionalProperties = Schema.True.class)
        @JsonRawValue
        String key,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                nullable = true,
                description = "Null if the row is gone or the user may not see it")
        @JsonRawValue
        @Nullable
        String row,

        @Schema(description = "The columns that the transaction changed, by way of defaults and triggers too")
        List<String> changed) {}
