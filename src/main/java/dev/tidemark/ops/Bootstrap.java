package dev.tidemark.ops;

import dev.tidemark.auth.Secrets;
import dev.tidemark.db.DataDirectory;
import dev.tidemark.db.DatabaseUrl;
import dev.tidemark.db.EmbeddedServer;
import dev.tidemark.db.Preflight;
import dev.tidemark.problem.StartupRefusal;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;

/** What must happen before Quarkus reads its configuration. The results reach it as system properties. */
final class Bootstrap {
    static final String JDBC_URL = "jdbc.url";
    static final String EMBEDDED_URL = "embedded.url";
    static final String GENERATED_KEY = "embedded.admin-key";

    private Bootstrap() {}

    /** An embedded database keeps running until {@code serviceStopped} completes. */
    static void prepare(CompletableFuture<Void> serviceStopped) {
        if (System.getProperty(JDBC_URL) != null) {
            return; // Live reload runs main() again in the same JVM.
        }
        var config = new SmallRyeConfigBuilder()
                .addSystemSources()
                .withValidateUnknown(false)
                .withMapping(StartConfig.class)
                .build()
                .getConfigMapping(StartConfig.class);
        var url = config.databaseUrl().isPresent() ? external(config) : embedded(config, serviceStopped);
        System.setProperty(
                JDBC_URL,
                Preflight.check(DatabaseUrl.parse(url), config.allowPublication())
                        .jdbc());
        config.readDatabaseUrl()
                .map(DatabaseUrl::parseStandby)
                .map(Preflight::checkStandby)
                .ifPresent(standby -> System.setProperty("jdbc.read-url", standby.jdbc()));
    }

    private static String external(StartConfig config) {
        if (config.demo()) {
            throw new StartupRefusal(
                    "TIDEMARK_DEMO works only with the embedded database. Unset it, or unset TIDEMARK_DATABASE_URL.");
        }
        if (config.adminKey().filter(key -> !key.isBlank()).isEmpty()) {
            throw new StartupRefusal(
                    "TIDEMARK_ADMIN_KEY is not set. Set it to a long random secret, such as: openssl rand -hex 32");
        }
        return config.databaseUrl().orElseThrow();
    }

    private static String embedded(StartConfig config, CompletableFuture<Void> serviceStopped) {
        try {
            var directory = DataDirectory.claim(Path.of(config.dataDir()));
            if (config.adminKey().filter(key -> !key.isBlank()).isEmpty()) {
                var key = directory.remember("admin-key", Secrets::newKey);
                System.setProperty("tidemark.admin-key", key);
                System.setProperty(GENERATED_KEY, key);
            }
            var server = new EmbeddedServer(directory);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, serviceStopped), "embedded-stop"));
            System.setProperty(EMBEDDED_URL, server.url());
            return server.url();
        } catch (IOException | SQLException failure) {
            throw new StartupRefusal("Cannot keep the embedded database in " + config.dataDir() + " (" + failure
                    + "). Set TIDEMARK_DATA_DIR to a directory that this user can write.");
        }
    }

    private static void stop(EmbeddedServer server, CompletableFuture<Void> serviceStopped) {
        serviceStopped.join();
        try {
            server.close();
        } catch (IOException | SQLException failure) {
            System.err.println("Could not stop the embedded database: " + failure.getMessage());
        }
    }
}
