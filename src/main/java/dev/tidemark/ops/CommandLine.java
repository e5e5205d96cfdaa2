package dev.tidemark.ops;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.jar.JarFile;

/** The launcher's few arguments. Everything else is set in the environment. */
final class CommandLine {
    private static final String USAGE = """
            Usage: tidemark [--help | --version]

            Serves a REST audit and sync API for PostgreSQL. With no settings, it starts a database of its own.

              TIDEMARK_DATABASE_URL  postgres://user:password@host:port/database, to use an existing database
              TIDEMARK_ADMIN_KEY     the first admin key; required with TIDEMARK_DATABASE_URL
              TIDEMARK_DATA_DIR      where the embedded database lives (default: .tidemark)
              TIDEMARK_DEMO          true adds a sample shop with some history to the embedded database
              QUARKUS_HTTP_HOST      the address to listen on (default: 127.0.0.1)
              QUARKUS_HTTP_PORT      the port to listen on (default: 8080)

            docs/configuration.md lists all settings.
            """;

    private CommandLine() {}

    /** Returns the exit status. */
    static int answer(String argument) {
        switch (argument) {
            case "--help", "-h" -> System.out.print(USAGE);
            case "--version" -> System.out.println("tidemark " + version());
            default -> {
                System.err.println("'" + argument + "' is not an option. Run tidemark --help.");
                return 2;
            }
        }
        return 0;
    }

    private static String version() {
        try (var runner = new JarFile(System.getProperty("java.class.path"))) {
            return runner.getManifest().getMainAttributes().getValue("Implementation-Version");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
