package dev.tidemark.delivery.page;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.inject.Instance;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.List;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** Hands a large page to the {@link AnswerSender}. Quarkus's own writer would queue it whole, and count it nowhere. */
@Provider
public class LargePageWriter implements ServerMessageBodyWriter<LargePageWriter.LargePage> {
    public record LargePage(List<byte[]> pieces, RoutingContext request) {}

    static class Filter {
        /** Looked up when needed, as filters are made before the settings that the mapper reads. */
        private final Instance<ObjectMapper> mapper;

        Filter(Instance<ObjectMapper> mapper) {
            this.mapper = mapper;
        }

        /** The lowest priority runs last, so other filters still see the bytes. */
        @ServerResponseFilter(priority = Priorities.USER - 1)
        void wrap(RoutingContext request, ContainerResponseContext answer) {
            if (answer.getEntity() instanceof LargeAnswer || isRecordThatWasRead(request, answer)) {
                answer.setEntity(
                        toJson(answer.getEntity()), answer.getEntityAnnotations(), MediaType.APPLICATION_JSON_TYPE);
            }
            if (answer.getEntity() instanceof byte[] page && page.length > PageBudget.LEAST_BYTES) {
                answer.setEntity(new LargePage(List.of(page), request));
            }
        }

        private static boolean isRecordThatWasRead(RoutingContext request, ContainerResponseContext answer) {
            return request.request().method().equals(HttpMethod.GET)
                    && answer.getStatus() == 200
                    && answer.getEntity() instanceof Record entity
                    && !(entity instanceof LargePage)
                    && (answer.getMediaType() == null
                            || answer.getMediaType().isCompatible(MediaType.APPLICATION_JSON_TYPE));
        }

        private byte[] toJson(Object answer) {
            try {
                return mapper.get().writeValueAsBytes(answer);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    /** Looked up when needed, as writers are made before the settings that it reads. */
    private final Instance<AnswerSender> sender;

    LargePageWriter(Instance<AnswerSender> sender) {
        this.sender = sender;
    }

    @Override
    public void writeResponse(LargePage page, Type type, ServerRequestContext context) {
        var outgoing = sender.get()
                .admit(
                        page.request(),
                        page.pieces().stream().map(ByteBuffer::wrap).toArray(ByteBuffer[]::new));
        long length = page.pieces().stream().mapToLong(piece -> piece.length).sum();
        page.request().response().putHeader(HttpHeaders.CONTENT_LENGTH, Long.toString(length));
        outgoing.send(true);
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
        for (byte[] piece : page.pieces()) {
            out.write(piece);
        }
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
