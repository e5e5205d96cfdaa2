package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** What a mutation does. */
@Schema(name = "WriteOp")
public enum MutationOp {
    @JsonProperty("insert")
    INSERT,
    @JsonProperty("update")
    UPDATE,
    @JsonProperty("delete")
    DELETE,
    @JsonProperty("call")
    CALL;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
