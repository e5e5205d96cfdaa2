package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL as a child of the service: durable, on loopback only, with a password, and on the same port each time. */
public final class EmbeddedServer implements AutoCloseable {
    private static final String DATABASE = "tidemark";
    private static final String CLUSTER = "postgres";
    private static final String LOG = "postgres.log";

    /** The first two undo the library's defaults, which suit tests. */
    private static final Map<String, String> SETTINGS = Map.of(
            "fsync", "on",
            "synchronous_commit", "on",
            "listen_addresses", "127.0.0.1",
            "unix_socket_directories", "",
            "max_connections", "200",
            "shared_buffers", "256MB",
            "max_wal_size", "2GB",
            "random_page_cost", "1.1",
            "log_checkpoints", "off",
            "jit", "off");

    private final DataDirectory directory;
    private final String password;
    private final int port;

    /** Null for a server that outlived a killed service and was adopted. */
    private final @Nullable EmbeddedPostgres started;

    public EmbeddedServer(DataDirectory directory) throws IOException, SQLException {
        this.directory = directory;
        this.password = directory.remember(
                "database-password", () -> UUID.randomUUID().toString().replace("-", ""));
        int usualPort = Integer.parseInt(directory.remember("database-port", () -> "0"));
        if (isServing(usualPort)) {
            this.port = usualPort;
            this.started = null;
        } else {
            this.port = freePort(usualPort);
            directory.store("database-port", String.valueOf(port));
            this.started = launch();
        }
        try (var connection = connect(port)) {
            requirePassword(connection);
            createDatabase(connection);
        }
    }

    /** With the password, for psql and applications. */
    public String url() {
        return url(port, DATABASE);
    }

    @Override
    public void close() throws IOException, SQLException {
        if (started != null) {
            started.close();
        } else {
            stopAdopted();
        }
        directory.close();
    }

    private EmbeddedPostgres launch() {
        var log = Redirect.appendTo(directory.resolve(LOG).toFile());
        var builder = EmbeddedPostgres.builder()
                .setOverrideWorkingDirectory(directory.resolve("binaries").toFile())
                .setDataDirectory(directory.resolve(CLUSTER))
                .setCleanDataDirectory(false)
                .setRegisterShutdownHook(false)
                .setPort(port)
                .setConnectConfig("password", password)
                // A locale of the operating system could change under the indexes.
                .setLocaleConfig("locale", "C")
                .setOutputRedirector(log)
                .setErrorRedirector(log)
                // Long enough for recovery after a crash.
                .setPGStartupWait(Duration.ofMinutes(2));
        SETTINGS.forEach(builder::setServerConfig);
        try {
            return builder.start();
        } catch (IOException | IllegalStateException failure) {
            throw new StartupRefusal("The embedded database did not start. Read " + directory.resolve(LOG)
                    + ", or set TIDEMARK_DATABASE_URL to use another PostgreSQL.");
        }
    }

    /** Whether this directory's server, and no other program, answers on the port. */
    private boolean isServing(int candidate) throws IOException {
        if (postmaster().isEmpty()) {
            return false;
        }
        try (var connection = connect(candidate)) {
            var served = Sql.one(connection, "show data_directory", row -> row.getString(1));
            return Files.isSameFile(directory.resolve(served), directory.resolve(CLUSTER));
        } catch (SQLException notOurs) {
            return false;
        }
    }

    private Optional<ProcessHandle> postmaster() throws IOException {
        var file = directory.resolve(CLUSTER).resolve("postmaster.pid");
        return Files.notExists(file)
                ? Optional.empty()
                : Files.readAllLines(file).stream()
                        .findFirst()
                        .map(Long::parseLong)
                        .flatMap(ProcessHandle::of);
    }

    private void stopAdopted() throws IOException, SQLException {
        var postmaster = postmaster();
        try (var connection = connect(port)) {
            // Java can send only SIGTERM, on which the server refuses new clients and waits for the others to leave.
            postmaster.ifPresent(ProcessHandle::destroy);
            Sql.execute(connection, """
                    select pg_terminate_backend(pid) from pg_stat_activity
                     where backend_type = 'client backend' and pid <> pg_backend_pid()
                    """);
        }
        postmaster.ifPresent(process -> process.onExit()
                .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                .join());
    }

    private void requirePassword(Connection connection) throws IOException, SQLException {
        var rules = directory.resolve(CLUSTER).resolve("pg_hba.conf");
        if (Files.readString(rules).contains("trust")) {
            connection
                    .unwrap(PGConnection.class)
                    .alterUserPassword("postgres", password.toCharArray(), "scram-sha-256");
            Files.writeString(rules, """
                    host all         all 127.0.0.1/32 scram-sha-256
                    host replication all 127.0.0.1/32 scram-sha-256
                    """);
            Sql.execute(connection, "select pg_reload_conf()");
        }
    }

    private static void createDatabase(Connection connection) throws SQLException {
        if (Sql.first(connection, "select 1 from pg_database where datname = ?", row -> true, DATABASE)
                .isEmpty()) {
            // The built-in locale, new in 17, gives upper() and ILIKE all of Unicode.
            var locale = connection.getMetaData().getDatabaseMajorVersion() >= 17
                    ? " locale_provider builtin builtin_locale 'C.UTF-8'"
                    : "";
            Sql.execute(connection, "create database " + DATABASE + " template template0" + locale);
        }
    }

    private Connection connect(int serverPort) throws SQLException {
        return Preflight.connect(DatabaseUrl.parse(url(serverPort, "postgres")));
    }

    private String url(int serverPort, String database) {
        return "postgres://postgres:" + password + "@127.0.0.1:" + serverPort + "/" + database;
    }

    private static int freePort(int preferred) throws IOException {
        try (var socket = new ServerSocket(preferred, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException taken) {
            if (preferred == 0) {
                throw taken;
            }
            return freePort(0);
        }
    }
}
