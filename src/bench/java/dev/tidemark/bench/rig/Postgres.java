package dev.tidemark.bench.rig;

import dev.tidemark.bench.measure.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A new cluster on loopback, with fsync and synchronous commits on. */
public final class Postgres {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final List<String> SETTINGS = List.of(
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "wal_level=logical",
            "shared_buffers=2GB",
            "max_wal_size=16GB",
            "checkpoint_timeout=1h",
            "wal_sender_timeout=0",
            "log_line_prefix=%d %a ");

    final int port = Programs.freePort();
    final String password = UUID.randomUUID().toString();
    private final Path log;
    private final Process server;

    Postgres(Path scratch, List<String> extraSettings) throws Exception {
        Path home = Files.createDirectory(scratch.resolve("postgres"));
        Path passwordFile = Files.writeString(home.resolve("password"), password);
        Programs.output(List.of("chmod", "700", home.toString()), Map.of());
        if (ROOT) {
            Programs.output(List.of("chown", "-R", "nobody", home.toString()), Map.of());
        }
        String data = "--pgdata=" + home.resolve("data");
        Programs.output(
                command(
                        "initdb",
                        data,
                        "--username=bench",
                        "--pwfile=" + passwordFile,
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--locale=C.UTF-8",
                        "--no-sync"),
                Map.of());
        List<String> command = command("postgres", "-D", home.resolve("data").toString(), "--port=" + port);
        SETTINGS.forEach(setting -> command.add("--" + setting));
        extraSettings.forEach(setting -> command.add("--" + setting));
        log = scratch.resolve("postgres.log");
        server = Programs.start(command, Map.of(), log);
        Check.eventually("PostgreSQL", this::isReady);
    }

    public Session connect(String database) throws SQLException {
        return new Session(
                DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/" + database, "bench", password));
    }

    public String pgbench(String database, String schema, String... arguments)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(program("pgbench"), url(database).replace(":" + password, "")));
        command.addAll(1, List.of(arguments));
        return Programs.output(command, Map.of("PGPASSWORD", password, "PGOPTIONS", "-c search_path=" + schema));
    }

    /** The server's log. Each line starts with its session's database and application name. */
    public Path log() {
        return log;
    }

    String url(String database) {
        return "postgres://bench:" + password + "@127.0.0.1:" + port + "/" + database;
    }

    void createDatabase(String name) throws SQLException {
        try (Session session = connect("postgres")) {
            session.run("create database " + name);
        }
    }

    void stop() throws IOException, InterruptedException {
        // An immediate shutdown: the cluster is thrown away, so a last checkpoint would be wasted.
        Programs.signal("QUIT", server.pid());
        server.waitFor();
    }

    private boolean isReady() {
        Check.that(server.isAlive(), "PostgreSQL ended. See " + log + ".");
        try {
            connect("postgres").close();
            return true;
        } catch (SQLException starting) {
            return false;
        }
    }

    private static List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>(
                ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : List.of());
        command.add(program(program));
        command.addAll(List.of(arguments));
        return command;
    }

    private static String program(String name) {
        return Programs.located("POSTGRES_BIN").resolve(name).toString();
    }
}
