package dev.tidemark.capture.schema;

import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with a table's capture so far. */
@Schema(requiredProperties = "interruptions")
public record CaptureHealth(
        @Schema(description = "How often a trigger was found missing, disabled or tampered with")
        int interruptions,

        @Nullable String lastCause,
        @Schema(format = "date-time") @Nullable String lastInterruptedAt,

        @Schema(format = "date-time", description = "When the triggers were whole again, with a reset in the log")
        @Nullable
        String lastRestoredAt) {

    public static final CaptureHealth UNBROKEN = new CaptureHealth(0, null, null, null);

    public CaptureHealth interrupted(String cause, Instant at) {
        return new CaptureHealth(interruptions + 1, cause, at.toString(), null);
    }

    public CaptureHealth restored(Instant at) {
        return new CaptureHealth(interruptions, lastCause, lastInterruptedAt, at.toString());
    }
}
