package dev.tidemark.bench.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.rig.Http;
import java.io.IOException;
import java.util.Map;

/** The TypeScript client in a Node process of its own, with a replica of the whole table in memory. */
final class Library implements AutoCloseable {
    private final Process node;

    Library(Http user, String key) throws IOException {
        var builder = new ProcessBuilder("node", "--max-old-space-size=6000", "src/bench/client.mjs")
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .putAll(Map.of(
                        "SERVICE_URL", user.uri("").toString(),
                        "USER_TOKEN", user.authorization().replace("Bearer ", ""),
                        "ROW_KEY", key));
        node = builder.start();
    }

    /** Runs one of the script's commands, and checks its answer. */
    void expect(String command, long expected) throws IOException {
        node.outputWriter(UTF_8).append(command).append('\n').flush();
        String answer = node.inputReader(UTF_8).readLine();
        Check.that(Long.toString(expected).equals(answer), command + " gave " + answer + ", not " + expected + ".");
    }

    @Override
    public void close() {
        node.destroy();
    }
}
