package dev.tidemark.bench.rig;

import dev.tidemark.bench.measure.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers of one run. Each starts when it is first needed, and all end with the run. */
public final class Rig {
    private final Path scratch = Files.createTempDirectory("tidemark-bench");
    private final Deque<Timing.Action> cleanups = new ArrayDeque<>();
    private final List<String> jvmOptions;
    private final Postgres postgres;
    private @Nullable Service service;
    private @Nullable CouchDb couchDb;
    private @Nullable Kafka kafka;
    private int databases;

    public Rig(List<String> jvmOptions, List<String> postgresSettings, boolean keep) throws Exception {
        this.jvmOptions = jvmOptions;
        // As root, PostgreSQL runs as another user, who must be able to reach its directory.
        Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));
        cleanups.push(
                keep
                        ? () -> System.err.println("Kept " + scratch)
                        : () -> Programs.output(List.of("rm", "-rf", scratch.toString()), Map.of()));
        postgres = new Postgres(scratch, postgresSettings);
        cleanups.push(postgres::stop);
    }

    public Postgres postgres() {
        return postgres;
    }

    /** The service that rows share, so that it is warm. */
    public Service service() throws Exception {
        if (service == null) {
            service = start(newDatabase());
        }
        return service;
    }

    public Service start(String database, String... extraJvmOptions) throws Exception {
        List<String> options = new ArrayList<>(jvmOptions);
        options.addAll(List.of(extraJvmOptions));
        var started = new Service(postgres, database, options, scratch.resolve("service.log"));
        cleanups.push(started::close);
        started.awaitReady();
        return started;
    }

    public String newDatabase() throws SQLException {
        String name = "bench_" + ++databases;
        postgres.createDatabase(name);
        return name;
    }

    public CouchDb couchDb() throws Exception {
        if (couchDb == null) {
            couchDb = new CouchDb(scratch);
            cleanups.push(couchDb::stop);
            couchDb.awaitReady();
        }
        return couchDb;
    }

    public Path directory(String name) {
        return scratch.resolve(name);
    }

    public Kafka kafka() throws Exception {
        if (kafka == null) {
            kafka = new Kafka(scratch);
            cleanups.push(kafka::stop);
        }
        return kafka;
    }

    public String describe() throws IOException, SQLException {
        String processor =
                Files.readString(Path.of("/proc/cpuinfo")).replaceFirst("(?s).*?model name\\s*: ([^\n]*).*", "$1");
        try (Session sql = postgres.connect("postgres")) {
            return "%d cores of %s, PostgreSQL %s, Java %s."
                    .formatted(
                            Runtime.getRuntime().availableProcessors(),
                            processor,
                            sql.text("show server_version"),
                            System.getProperty("java.version"));
        }
    }

    public String endOfLogs() throws IOException, InterruptedException {
        return Programs.output(
                List.of("sh", "-c", "tail -n 12 \"$0\"/*.log | cut -c -300", scratch.toString()), Map.of());
    }

    public void close() {
        for (Timing.Action cleanup : cleanups) {
            try {
                cleanup.run();
            } catch (Exception failure) {
                System.err.println("Cleaning up failed: " + failure);
            }
        }
    }
}
