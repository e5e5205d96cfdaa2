package dev.tidemark.faults;

import dev.tidemark.testing.SystemPostgres;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A durable PostgreSQL server that can be crashed, copied and promoted. The suite is root, so it runs as nobody. */
final class Server {
    private final Path data;
    private final FakeClock clock;
    private final int port;

    private Server(Path parent, FakeClock clock) throws IOException {
        this.clock = clock;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        data = parent.resolve("data-" + port);
    }

    static Server create(Path parent, FakeClock clock) throws IOException {
        var server = new Server(parent, clock);
        server.run("initdb", "--pgdata", server.data, "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync");
        return server.start();
    }

    /** A base backup, not yet started. As a standby it will follow this server. */
    Server copy(boolean standby) throws IOException {
        var copy = new Server(data.getParent(), clock);
        run("pg_basebackup", "--dbname", database().url(), "--pgdata", copy.data, "--checkpoint=fast", "--no-sync",
                standby ? "--write-recovery-conf" : "--no-manifest");
        return copy;
    }

    Server start() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c wal_keep_size=1GB";
        run("pg_ctl", "start", "--pgdata", data, "--log", data + ".log", "--options", options, "--timeout=300");
        return this;
    }

    /** No checkpoint and no goodbye to clients: the next start recovers from the WAL. */
    void crash() {
        if (Files.exists(data.resolve("postmaster.pid"))) {
            run("pg_ctl", "stop", "--pgdata", data, "--mode=immediate");
        }
    }

    void promote() {
        run("pg_ctl", "promote", "--pgdata", data, "--timeout=300");
    }

    int port() {
        return port;
    }

    TestDatabase database() {
        return new TestDatabase(port, "postgres", "postgres");
    }

    private void run(String program, Object... arguments) {
        var command = new ArrayList<Object>(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env"));
        clock.environment().forEach((name, value) -> command.add(name + "=" + value));
        command.add(SystemPostgres.program(program));
        command.addAll(List.of(arguments));
        Shell.run(command.toArray());
    }
}
