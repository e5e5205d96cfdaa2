package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What the log keeps of a changed row. */
public enum CaptureMode {
    /** The key and the values before and after. */
    @JsonProperty("rows")
    ROWS,
    /** Only the key and the names of the changed columns. */
    @JsonProperty("keys")
    KEYS
}
