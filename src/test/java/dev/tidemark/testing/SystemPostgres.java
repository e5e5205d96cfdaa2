package dev.tidemark.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A durable server of the PostgreSQL that the system has installed, for what the embedded one lacks: pg_dump, base
 * backups and PostGIS. Without it such tests are skipped, except in CI.
 */
public final class SystemPostgres implements AutoCloseable {
    private static final Path PROGRAMS = Path.of(System.getProperty("system.postgres", "/usr/lib/postgresql/15/bin"));

    /** PostgreSQL refuses to run as root. */
    private static final List<String> AS_USER = System.getProperty("user.name").equals("root")
            ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env")
            : List.of("env");

    private final Path data;
    private final Map<String, String> environment;
    private final int port;

    private SystemPostgres(Path parent, Map<String, String> environment) throws IOException {
        this.environment = environment;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        data = parent.resolve("data-" + port);
    }

    /** Makes and starts one in a scratch directory. */
    public static SystemPostgres create(Path scratch, Map<String, String> environment) throws IOException {
        assumeInstalled(Files.exists(PROGRAMS.resolve("initdb")), "PostgreSQL in " + PROGRAMS);
        Shell.run("chmod", "777", scratch);
        var server = new SystemPostgres(scratch, environment);
        server.run(
                "initdb",
                "--pgdata",
                server.data,
                "--username=postgres",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        return server.start();
    }

    public static void assumeInstalled(boolean installed, String what) {
        assumeTrue(installed || System.getenv("CI") != null, what + " is not installed");
    }

    /** A base backup, not yet started. As a standby it will follow this server. */
    public SystemPostgres copy(boolean standby) throws IOException {
        var copy = new SystemPostgres(data.getParent(), environment);
        client(
                "pg_basebackup",
                "--pgdata",
                copy.data,
                "--checkpoint=fast",
                "--no-sync",
                standby ? "--write-recovery-conf" : "--no-manifest");
        return copy;
    }

    public SystemPostgres start() {
        String options =
                "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c wal_keep_size=1GB";
        run("pg_ctl", "start", "--pgdata", data, "--log", data + ".log", "--options", options, "--timeout=300");
        return this;
    }

    public void promote() {
        run("pg_ctl", "promote", "--pgdata", data, "--timeout=300");
    }

    /** Runs a client program, such as pg_dump, against this server, and returns what it prints. */
    public String client(String program, Object... arguments) {
        var all = new ArrayList<Object>(List.of("--dbname", database().url()));
        all.addAll(List.of(arguments));
        return run(program, all.toArray());
    }

    public int port() {
        return port;
    }

    public TestDatabase database() {
        return new TestDatabase(port, "postgres", "postgres");
    }

    /** A crash: no checkpoint and no goodbye to clients. The next start recovers from the WAL. */
    @Override
    public void close() {
        if (Files.exists(data.resolve("postmaster.pid"))) {
            run("pg_ctl", "stop", "--pgdata", data, "--mode=immediate");
        }
    }

    private String run(String program, Object... arguments) {
        var command = new ArrayList<Object>(AS_USER);
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.add(PROGRAMS.resolve(program));
        command.addAll(List.of(arguments));
        return Shell.run(command.toArray());
    }
}
