package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a table's changes are reaching the log. The log has a reset wherever this changed. */
public enum TableStatus {
    @JsonProperty("capturing")
    CAPTURING,
    /** A trigger is missing or disabled, and is being repaired. */
    @JsonProperty("interrupted")
    INTERRUPTED,
    /** The table became something that cannot be tracked correctly. Capture resumes when that is undone. */
    @JsonProperty("suspended")
    SUSPENDED,
    /** Capture resumes if a table of the same name appears. */
    @JsonProperty("dropped")
    DROPPED,
    /** An admin stopped tracking. History stays readable until it expires. */
    @JsonProperty("untracked")
    UNTRACKED
}
