package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A server of the PostgreSQL that the system has installed, for tests that need pg_dump or PostGIS, which the embedded
 * one lacks. Without it they are skipped, except in CI.
 */
public final class SystemPostgres implements AutoCloseable {
    private static final Path HOME = Path.of(System.getProperty("system.postgres", "/usr/lib/postgresql/15"));

    private final EmbeddedPostgres server;

    public SystemPostgres() throws IOException {
        assumeInstalled(Files.exists(program("initdb")), "PostgreSQL in " + HOME);
        server = EmbeddedPostgres.builder()
                .setPgDirectoryResolver(unused -> HOME.toFile())
                .setLocaleConfig("locale", "C")
                .setServerConfig("unix_socket_directories", "''")
                .start();
    }

    public static void assumeInstalled(boolean installed, String what) {
        assumeTrue(installed || System.getenv("CI") != null, what + " is not installed");
    }

    public static Path program(String name) {
        return HOME.resolve("bin").resolve(name);
    }

    public TestDatabase database() {
        return new TestDatabase(server.getPort(), "postgres", "postgres");
    }

    /** Runs a client program, such as pg_dump, against a database, and returns what it prints. */
    public static String run(String program, TestDatabase database, String... arguments)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(program(program).toString(), "--dbname", database.url()));
        command.addAll(List.of(arguments));
        var process = new ProcessBuilder(command).redirectErrorStream(true).start();
        var output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
