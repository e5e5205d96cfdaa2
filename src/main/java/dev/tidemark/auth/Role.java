package dev.tidemark.auth;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Set;

/** What kind of caller this is. {@code @RolesAllowed} takes the lower-case names. */
public enum Role {
    /** Does everything, which includes what an auditor does. */
    ADMIN,
    /** Reads history. */
    AUDITOR,
    /** An end user with a JWT, who reaches only collections. */
    USER;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    Set<String> granted() {
        return this == ADMIN ? Set.of(wireName(), AUDITOR.wireName()) : Set.of(wireName());
    }
}
