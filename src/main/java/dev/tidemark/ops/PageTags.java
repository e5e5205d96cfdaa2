package dev.tidemark.ops;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Gives each page an ETag. The page is still read, so a 304 never outlasts a change, an erasure or lost access. */
class PageTags {
    @ServerResponseFilter
    void tag(HttpServerRequest request, ContainerResponseContext response) {
        if (response.getStatus() != 200
                || !HttpMethod.GET.equals(request.method())
                || !(response.getEntity() instanceof byte[] page)) {
            return;
        }
        // Two checksums that the processor computes itself give 64 bits for far less than a digest costs.
        var tag = '"' + Long.toHexString(sum(new CRC32(), page) << 32 | sum(new CRC32C(), page)) + '"';
        // Weak, because the same page may go out compressed or not.
        response.getHeaders().putSingle(HttpHeaders.ETAG, "W/" + tag);
        var held = request.getHeader(HttpHeaders.IF_NONE_MATCH);
        if (held != null && held.contains(tag)) {
            response.setStatus(304);
            response.setEntity(null);
        }
    }

    private static long sum(Checksum checksum, byte[] page) {
        checksum.update(page);
        return checksum.getValue();
    }
}
