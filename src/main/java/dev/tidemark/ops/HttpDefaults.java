package dev.tidemark.ops;

import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.util.HexFormat;

/** What holds for every request and answer, whichever operation handles it. */
@Singleton
class HttpDefaults {
    /** Ahead of authentication, so that its refusals get the same headers. */
    static final int PRIORITY = 400;

    /** Below this, an answer fits one packet, and setting up gzip costs more than the request itself. */
    private static final int SMALLEST_COMPRESSED = 1024;

    private static final String CONSOLE_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    void register(@Observes Filters filters) {
        filters.register(this::apply, PRIORITY);
    }

    private void apply(RoutingContext context) {
        context.addHeadersEndHandler(ignored -> complete(context));
        if (!isDecodable(context)) {
            var detail = "The URL has a stray % or a character beyond ASCII. Escape them: % as %25, é as %C3%A9.";
            Problem.of(ErrorCode.INVALID_REQUEST, detail).send(context.response());
            return;
        }
        context.next();
    }

    private static void complete(RoutingContext context) {
        var headers = context.response().headers().set("X-Content-Type-Options", "nosniff");
        var type = headers.get(HttpHeaders.CONTENT_TYPE);
        boolean eventStream = type != null && type.startsWith(MediaType.SERVER_SENT_EVENTS);
        if (eventStream) {
            headers.set("X-Accel-Buffering", "no");
        }
        // A compressor would hold 256 KB for as long as a stream stays open.
        if (eventStream || contentLength(headers, Long.MAX_VALUE) < SMALLEST_COMPRESSED) {
            headers.set(HttpHeaders.CONTENT_ENCODING, HttpHeaders.IDENTITY);
        }
        if (context.user() != null || context.response().getStatusCode() >= 400) {
            // No shared cache may keep an answer, and a browser must ask again, so access is checked every time.
            boolean read = HttpMethod.GET.equals(context.request().method());
            headers.set(HttpHeaders.CACHE_CONTROL, read ? "private, no-cache" : "no-store")
                    .add(HttpHeaders.VARY, "Authorization, Accept");
        } else if (!context.request().path().startsWith("/q/")) {
            // The console's files keep their names across releases, so a browser must not keep them unchecked.
            headers.set(HttpHeaders.CACHE_CONTROL, "no-cache")
                    .set("Content-Security-Policy", CONSOLE_POLICY)
                    .set("Referrer-Policy", "no-referrer");
        }
    }

    /** Raw UTF-8 would be read as Latin-1, and a filter such as actor=José would quietly match nothing. */
    private static boolean isDecodable(RoutingContext context) {
        var uri = context.request().uri();
        for (int at = 0; at < uri.length(); at++) {
            char character = uri.charAt(at);
            if (character > '~' || (character == '%' && !(isHex(uri, at + 1) && isHex(uri, at + 2)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isHex(String text, int at) {
        return at < text.length() && HexFormat.isHexDigit(text.charAt(at));
    }

    static long contentLength(MultiMap headers, long unknown) {
        var length = headers.get(HttpHeaders.CONTENT_LENGTH);
        return length == null ? unknown : Long.parseLong(length);
    }
}
