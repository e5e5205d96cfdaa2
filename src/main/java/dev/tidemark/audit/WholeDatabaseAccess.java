package dev.tidemark.audit;

import dev.tidemark.auth.Caller;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.ws.rs.core.SecurityContext;

/** Guards what spans the whole database. */
final class WholeDatabaseAccess {
    private WholeDatabaseAccess() {}

    static void requireUnrestricted(SecurityContext security) {
        if (!Caller.of(security).unrestricted()) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN,
                    "This covers every table, and your key is limited to some.",
                    "Use an admin key, or an auditor key without tables and schemas.");
        }
    }
}
