package dev.tidemark.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bench.measure.Check;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Starts and stops other programs. */
public final class Programs {
    private Programs() {}

    public static String output(List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {
        Process process = builder(command, environment).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Check.that(process.waitFor() == 0, command.get(0) + " failed: " + output);
        return output;
    }

    static Process start(List<String> command, Map<String, String> environment, Path log) throws IOException {
        return builder(command, environment)
                .directory(log.toFile().getParentFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    static void signal(String name, long process) throws IOException, InterruptedException {
        output(List.of("sh", "-c", "kill -" + name + " " + process), Map.of());
    }

    static void stop(Process process) {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static Path located(String variable) {
        return Path.of(Objects.requireNonNull(System.getenv(variable), variable + " is not set. Use src/bench/run."));
    }

    private static ProcessBuilder builder(List<String> command, Map<String, String> environment) {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The caller's own settings would change what is measured, or where it connects.
        builder.environment().keySet().removeIf(name -> name.matches("(TIDEMARK_|QUARKUS_|PG).*"));
        builder.environment().putAll(environment);
        return builder;
    }
}
