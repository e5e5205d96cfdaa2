package dev.tidemark.bench.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.bench.measure.Check;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.function.Consumer;

/** One caller of a server on loopback: HTTP/1.1 with keep-alive and no compression. Any refusal is a failure. */
public record Http(int port, String authorization) {
    public static final ObjectMapper JSON = new ObjectMapper();
    private static final String JSON_TYPE = "application/json";
    private static final int TIMEOUT_MILLIS = 300_000;

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    /** The body with one character per byte, which is enough to search it and costs no decoding. */
    public String get(String path) throws IOException {
        try (InputStream body = open("GET", path, JSON_TYPE, "")) {
            return new String(body.readAllBytes(), ISO_8859_1);
        }
    }

    public JsonNode json(String path) throws IOException {
        return send("GET", path, "");
    }

    public JsonNode send(String method, String path, String content) throws IOException {
        try (InputStream body = open(method, path, JSON_TYPE, content)) {
            return JSON.readTree(body);
        }
    }

    /** Streams an export, and gives the number of its lines. */
    public long lines(String path, String mediaType) throws IOException {
        long lines = 0;
        byte[] buffer = new byte[1 << 16];
        try (InputStream body = open("GET", path, mediaType, "")) {
            for (int length = body.read(buffer); length >= 0; length = body.read(buffer)) {
                for (int i = 0; i < length; i++) {
                    lines += buffer[i] == '\n' ? 1 : 0;
                }
            }
        }
        return lines;
    }

    /**
     * Follows one of Tidemark's lists to its end, and gives the last {@code next}.
     *
     * @param start parameters for the first page only, each after an ampersand
     * @param resume the parameter that takes {@code next}
     */
    public String pages(String path, String start, String resume, Consumer<String> reader) throws IOException {
        String position = start;
        while (true) {
            String page = get(path + position);
            reader.accept(page);
            String next = valueOf(page, "next");
            if (valueOf(page, "hasMore").equals("false")) {
                return next;
            }
            position = "&" + resume + "=" + next;
        }
    }

    boolean answers(String path) {
        try {
            get(path);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** A simple value that follows a page's items. */
    public static String valueOf(String page, String name) {
        int at = page.lastIndexOf('"' + name + "\":");
        Check.that(at >= 0, "A page has no " + name + ".");
        return page.substring(at + name.length() + 3).split("[,}]", 2)[0].replace("\"", "");
    }

    private InputStream open(String method, String path, String accept, String content) throws IOException {
        var call = (HttpURLConnection) uri(path).toURL().openConnection();
        call.setRequestMethod(method);
        call.setReadTimeout(TIMEOUT_MILLIS);
        call.setRequestProperty("Authorization", authorization);
        call.setRequestProperty("Accept", accept);
        if (!content.isEmpty()) {
            call.setRequestProperty("Content-Type", JSON_TYPE);
            call.setDoOutput(true);
            call.getOutputStream().write(content.getBytes(UTF_8));
        }
        if (call.getResponseCode() >= 300) {
            InputStream problem = call.getErrorStream();
            throw new IOException(method + " " + path + " gave " + call.getResponseCode() + " "
                    + (problem == null ? "" : new String(problem.readAllBytes(), UTF_8)));
        }
        return call.getInputStream();
    }
}
