package dev.tidemark.retention;

import dev.tidemark.catalog.Retention;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "A longer retention that the table had, to which automatic cleanup keeps for a day",
        requiredProperties = {"retention", "until"})
public record Grace(Retention retention, Instant until) {}
