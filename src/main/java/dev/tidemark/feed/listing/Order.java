package dev.tidemark.feed.listing;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The direction of a list. */
public enum Order {
    @JsonProperty("asc")
    ASC,

    @JsonProperty("desc")
    DESC
}
