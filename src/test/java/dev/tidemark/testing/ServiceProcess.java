package dev.tidemark.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The packaged service as a process of its own, on a free port, with a heap of 256 MB. For {@code *IT} classes. */
public final class ServiceProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Pattern LISTENING = Pattern.compile("Listening on: http://[^:]+:(\\d+)");

    private final Process process;
    private final Path output;

    private ServiceProcess(Process process, Path output) {
        this.process = process;
        this.output = output;
    }

    /** Starts it on the database, with the credentials of {@link TestTokens}, and waits until it listens. */
    public static ServiceProcess start(TestDatabase database) {
        return start(database, Map.of());
    }

    public static ServiceProcess start(TestDatabase database, Map<String, String> environment) {
        return launch(database, environment).awaitListening();
    }

    /** As {@code start}, without waiting. */
    public static ServiceProcess launch(TestDatabase database, Map<String, String> environment) {
        var all = new HashMap<>(Map.of(
                "TIDEMARK_DATABASE_URL", database.url(),
                "TIDEMARK_ADMIN_KEY", TestTokens.ADMIN_KEY,
                "TIDEMARK_JWT_SECRET", TestTokens.JWT_SECRET));
        all.putAll(environment);
        return launch(all);
    }

    /** With only these TIDEMARK_ variables, and without waiting. */
    public static ServiceProcess launch(Map<String, String> environment) {
        var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var jar = Path.of("target/quarkus-app/quarkus-run.jar").toAbsolutePath().toString();
        return launch(
                List.of(java, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar), environment);
    }

    public static ServiceProcess launch(List<String> command, Map<String, String> environment) {
        try {
            var output = Files.createTempFile(Files.createDirectories(Path.of("target/service-logs")), "", ".log");
            var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("TIDEMARK_"));
            builder.environment().put("QUARKUS_HTTP_PORT", "0");
            builder.environment().putAll(environment);
            var process = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            return new ServiceProcess(process, output);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public ServiceProcess awaitListening() {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || LISTENING.matcher(output()).find());
        if (!process.isAlive()) {
            throw new AssertionError("The service ended at start-up:\n" + output());
        }
        return this;
    }

    public int port() {
        return LISTENING
                .matcher(output())
                .results()
                .map(line -> Integer.parseInt(line.group(1)))
                .findFirst()
                .orElseThrow();
    }

    public TestApi api() {
        return new TestApi(URI.create("http://127.0.0.1:" + port()));
    }

    public long pid() {
        return process.pid();
    }

    /** All that it has printed. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A value of the start-up message, such as "Admin key". */
    public String printed(String label) {
        await().atMost(PATIENCE).until(() -> output().contains("curl -H"));
        return Pattern.compile(label + " +(\\S+)")
                .matcher(output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Returns the exit status. */
    public int awaitExit() {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** SIGTERM. */
    public void stop() {
        process.destroy();
        awaitExit();
    }

    @Override
    public void close() {
        stop();
    }
}
