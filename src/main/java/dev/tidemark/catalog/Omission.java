package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = """
        Why a column's values are left out: the `table` or its `schema` excludes it, it is `not_included`, \
        the exclusion is `inherited` from another table, it is `secret` (named like a credential), \
        it is `derived` (generated from a secret or excluded column), or it is `virtual`""")
public enum Omission {
    @JsonProperty("table")
    TABLE,
    @JsonProperty("schema")
    SCHEMA,
    @JsonProperty("not_included")
    NOT_INCLUDED,
    @JsonProperty("inherited")
    INHERITED,
    @JsonProperty("secret")
    SECRET,
    @JsonProperty("derived")
    DERIVED,
    @JsonProperty("virtual")
    VIRTUAL;

    /** Whether this is only a precaution, which an admin lifts by naming the column anywhere. */
    public boolean isPrecaution() {
        return this == SECRET || this == DERIVED;
    }
}
