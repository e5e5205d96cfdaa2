package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;

/**
 * An HTTP client of the service, as the admin unless told otherwise. Immutable. A body is JSON text, or any object for
 * Jackson to write. {@code params} are query parameters as name, value, name, value; a null value leaves one out.
 */
public final class TestApi {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI base;
    private final Map<String, String> headers;

    public TestApi(URI base) {
        this(base, Map.of("Authorization", "Bearer " + TestTokens.ADMIN_KEY, "Content-Type", "application/json"));
    }

    private TestApi(URI base, Map<String, String> headers) {
        this.base = base;
        this.headers = headers;
    }

    public URI base() {
        return base;
    }

    /** A null value removes the header. */
    public TestApi withHeader(String name, String value) {
        var changed = new HashMap<>(headers);
        changed.compute(name, (header, previous) -> value);
        return new TestApi(base, changed);
    }

    public TestApi as(String bearer) {
        return withHeader("Authorization", "Bearer " + bearer);
    }

    public TestApi anonymous() {
        return withHeader("Authorization", null);
    }

    public TestApi asUser(String subject) {
        return asUser(subject, Map.of());
    }

    public TestApi asUser(String subject, Map<String, ?> claims) {
        return as(TestTokens.jwt(subject, claims, Instant.now().plus(Duration.ofHours(1))));
    }

    /** With a new key, made from a body such as {@code {"role": "auditor"}}. */
    public TestApi withNewKey(Object request) {
        return as(post("/v1/keys", request).ok().required("key").asText());
    }

    public TestResponse get(String path, Object... params) {
        return send("GET", path, null, params);
    }

    /** For a long poll that the test answers by writing. */
    public CompletableFuture<TestResponse> getAsync(String path, Object... params) {
        return HTTP.sendAsync(request("GET", path, null, params), BodyHandlers.ofString())
                .thenApply(TestApi::toResponse);
    }

    public TestResponse put(String path, Object body, Object... params) {
        return send("PUT", path, body, params);
    }

    public TestResponse post(String path, Object body, Object... params) {
        return send("POST", path, body, params);
    }

    public TestResponse delete(String path, Object... params) {
        return send("DELETE", path, null, params);
    }

    public TestResponse send(String method, String path, Object body, Object... params) {
        return toResponse(exchange(request(method, path, body, params), BodyHandlers.ofString()));
    }

    /** For bodies that are streamed or binary, such as {@code BodyHandlers.ofLines()} on server-sent events. */
    public <T> HttpResponse<T> open(BodyHandler<T> handler, String path, Object... params) {
        return exchange(request("GET", path, null, params), handler);
    }

    /**
     * A download of which only the status, 200, has been read. A long one stalls there: the socket's buffer is fixed,
     * where the kernel lets that of a much used connection grow to tens of megabytes.
     */
    public Socket openStalled(String path, Object... params) throws IOException {
        var socket = withHeader("Connection", "close").sendHead("GET", path, params);
        assertThat(readStatus(socket)).isEqualTo(200);
        return socket;
    }

    /** Sends a request up to where its body would begin, and reads nothing. */
    public Socket sendHead(String method, String path, Object... params) throws IOException {
        var target = new TestApi(base).request(method, path, null, params).uri();
        var head = new StringBuilder("%s %s?%s HTTP/1.1\r\nHost: test\r\n"
                .formatted(method, target.getRawPath(), Objects.toString(target.getRawQuery(), "")));
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        var socket = new Socket();
        socket.setReceiveBufferSize(256 << 10);
        socket.connect(new InetSocketAddress(base.getHost(), base.getPort()));
        socket.getOutputStream().write((head + "\r\n").getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    /** Reads an answer up to the end of its status code. */
    public static int readStatus(Socket socket) throws IOException {
        byte[] start = socket.getInputStream().readNBytes("HTTP/1.1 200".length());
        return Integer.parseInt(new String(start, StandardCharsets.UTF_8).substring("HTTP/1.1 ".length()));
    }

    public Tracked track(TableName table) {
        return track(table, "{}");
    }

    public Tracked track(TableName table, Object options) {
        put("/v1/tables/" + encode(table), options).ok();
        return new Tracked(this, table);
    }

    /** Follows /v1/changes from now on, in the scope given as parameters. None means the whole database. */
    public ChangeReader readerFromNow(Object... scope) {
        return new ChangeReader(this, scope);
    }

    /** Escapes a value for a path or a query. */
    public static String encode(Object value) {
        return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** A table that was just tracked. */
    public record Tracked(TestApi api, TableName table) {
        public ChangeReader readerFromNow() {
            return api.readerFromNow("table", table);
        }
    }

    private HttpRequest request(String method, String path, Object body, Object... params) {
        var query = new StringJoiner("&", path.contains("?") ? "&" : "?", "").setEmptyValue("");
        for (int i = 0; i < params.length; i += 2) {
            if (params[i + 1] != null) {
                query.add(params[i] + "=" + encode(params[i + 1]));
            }
        }
        var content = body == null
                ? BodyPublishers.noBody()
                : BodyPublishers.ofString(
                        body instanceof String text
                                ? text
                                : TestJson.MAPPER.valueToTree(body).toString());
        var request = HttpRequest.newBuilder(base.resolve(path + query))
                .timeout(Duration.ofMinutes(2))
                .method(method, content);
        headers.forEach(request::header);
        return request.build();
    }

    private static <T> HttpResponse<T> exchange(HttpRequest request, BodyHandler<T> handler) {
        try {
            return HTTP.send(request, handler);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    private static TestResponse toResponse(HttpResponse<String> response) {
        return new TestResponse(response.statusCode(), response.headers(), response.body());
    }
}
