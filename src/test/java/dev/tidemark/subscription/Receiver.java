package dev.tidemark.subscription;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.testing.TestJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** A webhook on loopback. It keeps every request, with the status that it answered. */
public final class Receiver implements AutoCloseable {
    public record Post(String path, Map<String, List<String>> headers, String body) {
        public List<JsonNode> items() {
            return TestJson.parse(body).get("items").valueStream().toList();
        }

        public String id() {
            return headers.get("webhook-id").get(0);
        }
    }

    public final List<Post> seen = new CopyOnWriteArrayList<>();
    public final List<Post> accepted = new CopyOnWriteArrayList<>();
    public volatile ToIntFunction<Post> answer = post -> 204;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private HttpServer server;
    private int port;

    public Receiver() {
        start();
    }

    public String url() {
        return "http://127.0.0.1:" + port + "/hook?from=test";
    }

    public List<JsonNode> items() {
        return accepted.stream().flatMap(post -> post.items().stream()).toList();
    }

    public List<JsonNode> awaitItems(int count) {
        return await().until(this::items, items -> items.size() >= count);
    }

    /** Cuts its connections, as a crash would. */
    public void kill() {
        server.stop(0);
    }

    /** On the port that it had. */
    public void start() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        port = server.getAddress().getPort();
        server.setExecutor(threads);
        server.createContext("/", this::receive);
        server.start();
    }

    @Override
    public void close() {
        kill();
        threads.shutdownNow();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            var headers = new TreeMap<String, List<String>>();
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            var post = new Post(
                    exchange.getRequestURI().toString(),
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            seen.add(post);
            int status = answer.applyAsInt(post);
            if (status / 100 == 2) {
                accepted.add(post);
            }
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            // A 200 has a body that never ends.
            exchange.sendResponseHeaders(status, status == 200 ? 0 : -1);
            while (status == 200) {
                exchange.getResponseBody().write(new byte[8192]);
            }
        }
    }
}
