package dev.tidemark.feed.listing;

import dev.tidemark.log.read.RangeRequest;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that name a range, as a {@code @BeanParam}. */
public record RangeParameters(
        @QueryParam("since") @Parameter(description = "Start after this token") @Nullable
        String since,

        @QueryParam("until") @Parameter(description = "End with this token") @Nullable
        String until,

        @QueryParam("from")
        @Parameter(description = "Start at this commit time: ISO 8601 with an offset, a date, or relative like -PT2H")
        @Nullable
        String from,

        @QueryParam("to") @Parameter(description = "End before this commit time") @Nullable
        String to,

        @QueryParam("partial") @DefaultValue("false") @Parameter(description = Wire.PARTIAL)
        boolean partial) {

    public RangeRequest parse() {
        return RangeRequest.parse(since, until, from, to, partial);
    }
}
