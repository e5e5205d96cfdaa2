package dev.tidemark.delivery.page;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/**
 * Sends a large page, and counts it against the {@link PageBudget} until it has left. Quarkus's own writer is done once
 * the page is queued, and does not tell when a slow client has taken it.
 */
@Provider
public class LargePageWriter implements ServerMessageBodyWriter<LargePageWriter.LargePage> {
    public record LargePage(byte[] bytes, HttpServerResponse response) {}

    static class Filter {
        /** The lowest priority runs last, so other filters still see the bytes. */
        @ServerResponseFilter(priority = Priorities.USER - 1)
        void wrap(HttpServerResponse response, ContainerResponseContext answer) {
            if (answer.getEntity() instanceof byte[] page && page.length > PageBudget.LEAST_BYTES) {
                answer.setEntity(new LargePage(page, response));
            }
        }
    }

    private final PageBudget budget;

    LargePageWriter(PageBudget budget) {
        this.budget = budget;
    }

    @Override
    public void writeResponse(LargePage page, Type type, ServerRequestContext context) {
        budget.holdUntil(page.response().end(Buffer.buffer(page.bytes())), page.bytes().length);
    }

    @Override
    public void writeTo(
            LargePage page,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        out.write(page.bytes());
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, ResteasyReactiveResourceInfo target, MediaType media) {
        return type == LargePage.class;
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType media) {
        return type == LargePage.class;
    }
}
