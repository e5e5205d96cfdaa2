package dev.tidemark.rules;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What an end user may do to a row. */
public enum WriteOp {
    @JsonProperty("insert")
    INSERT,
    @JsonProperty("update")
    UPDATE,
    @JsonProperty("delete")
    DELETE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
