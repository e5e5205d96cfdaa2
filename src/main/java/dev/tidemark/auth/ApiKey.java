package dev.tidemark.auth;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "An API key. With `tables` and `schemas` both empty it reads every table.",
        requiredProperties = {"id", "name", "role", "tables", "schemas", "createdAt"})
public record ApiKey(
        UUID id,
        String name,
        Role role,
        List<String> tables,
        List<String> schemas,
        Instant createdAt,

        @Schema(description = "Absent for a key that never expires")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Instant expiresAt,

        @Schema(description = "The secret to send as a bearer token. Returned once, when the key is created.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String key) {}
