package dev.tidemark.problem;

import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns every failure into a problem. */
class ProblemMappers {
    @ServerExceptionMapper
    Response refused(ApiException failure) {
        return failure.problem().toResponse();
    }
}
