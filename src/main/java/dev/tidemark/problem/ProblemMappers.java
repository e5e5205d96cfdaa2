package dev.tidemark.problem;

import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns every failure of a resource into a problem. */
class ProblemMappers {
    /** The narrower types are named because Quarkus has mappers of its own for them. */
    @ServerExceptionMapper({Throwable.class, WebApplicationException.class, NotFoundException.class})
    Response failed(Throwable failure) {
        return Problems.from(failure).toResponse();
    }

    @ServerExceptionMapper
    Response mismatched(MismatchedInputException failure) {
        return JsonProblems.from(failure).toResponse();
    }
}
