package dev.tidemark.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** A throw-away PostgreSQL server. It trusts every login and does not sync to disk. */
public final class TestCluster implements AutoCloseable {
    private static TestCluster shared;

    private final EmbeddedPostgres server;

    private TestCluster(EmbeddedPostgres server) {
        this.server = server;
    }

    /** A server for tests that need only a fresh database. It stops with the JVM; do not close it. */
    public static synchronized TestCluster shared() {
        if (shared == null) {
            shared = start(Map.of());
        }
        return shared;
    }

    /** A server of the caller's own, with these settings on top of the usual ones. */
    public static TestCluster start(Map<String, String> settings) {
        var builder = EmbeddedPostgres.builder()
                .setLocaleConfig("locale", "C")
                .setServerConfig("full_page_writes", "off")
                // Logical decoding waits for flushed WAL.
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("jit", "off")
                .setServerConfig("max_prepared_transactions", "10")
                .setServerConfig("wal_level", "logical");
        settings.forEach(builder::setServerConfig);
        try {
            return new TestCluster(builder.start());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public int port() {
        return server.getPort();
    }

    public TestDatabase createDatabase() {
        try (var maintenance = new TestDatabase(port(), "postgres", "postgres")) {
            return maintenance.createDatabase();
        }
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
