package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonRawValue;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The result is a JSON text. */
@Schema(description = "What one call returned", requiredProperties = "mutation")
public record CallResult(
        @Schema(description = "The call's index in its transaction")
        int mutation,

        @Schema(implementation = Object.class, nullable = true, description = "Null for `void`, and an array for a set")
        @JsonRawValue
        String result) {}
