package dev.tidemark.auth;

import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.quarkus.security.ForbiddenException;
import io.quarkus.security.UnauthorizedException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** The problems for what {@code @RolesAllowed} refuses. */
class AccessMappers {
    @ServerExceptionMapper(UnauthorizedException.class)
    Response anonymous() {
        return Caller.missingCredential().problem().toResponse();
    }

    @ServerExceptionMapper(ForbiddenException.class)
    Response wrongRole(RoutingContext request) {
        var detail = Caller.of(request).role() == Role.USER
                ? "An end user's JWT reaches only sync and push on a collection. Use an API key for this operation."
                : "This credential's role does not allow this operation. Use a credential with the role that it needs.";
        return Problem.of(ErrorCode.FORBIDDEN, detail).toResponse();
    }
}
