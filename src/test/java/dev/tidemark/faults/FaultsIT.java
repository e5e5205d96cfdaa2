package dev.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.Shell;
import dev.tidemark.testing.SystemPostgres;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * G1, G4 and G8 under faults: writers and syncing clients run against two replicas while things break. After each fault,
 * every commit that the database kept is in the log once, and every client equals the table. It needs root, for the
 * small volume, and is run by .ci/suites/30-faults.
 */
@EnabledIfSystemProperty(named = "faults", matches = "short|long")
class FaultsIT {
    private interface Fault {
        void strike() throws Exception;
    }

    private static final boolean LONG = "long".equals(System.getProperty("faults"));
    private static final int STRIKES = LONG ? 3 : 1;
    private static final int PROGRESS = LONG ? 200 : 20;
    private static final int WRITES_WHILE_OFF = LONG ? 1_000_000 : 20_000;
    private static final int LONG_ROUND_ROWS = 20_000;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @TempDir
    Path scratch;

    private final ServiceProcess[] replicas = new ServiceProcess[2];
    private final List<TestApi> apis = new CopyOnWriteArrayList<>(new TestApi[2]);
    private final List<SystemPostgres> servers = new ArrayList<>();
    private final StringBuilder report = new StringBuilder("""
            | Fault | Commits | Failed writes | Pages | Pushes | Retries | 410s | Ledger rows, each logged once |
            |---|--:|--:|--:|--:|--:|--:|--:|
            """);
    private FakeClock clock;
    private SystemPostgres primary;
    private Relay relay;
    private TestDatabase db;
    private Workload workload;

    @Test
    void losesAndRepeatsNothing() throws Exception {
        clock = FakeClock.in(scratch);
        primary = remember(SystemPostgres.create(scratch, clock.environment()));
        relay = new Relay(primary.port());
        db = new TestDatabase(relay.port(), "postgres", "postgres");
        db.execute(Workload.SCHEMA + ";" + Obstacles.SCHEMA);
        startReplicas(0, 1);
        apis.get(0).put("/v1/schemas/public", Map.of()).ok();
        workload = new Workload(db, () -> apis);

        survive("`kill -9` of the replica in mid-round", STRIKES, this::killTheSealer);
        survive("SIGSTOP of the replica in mid-round", STRIKES, this::freezeTheSealer);
        survive("PostgreSQL crash", STRIKES, this::crashPostgres);
        survive("Dropped connections", 5 * STRIKES, relay::dropConnections);
        survive("Promotion of a standby that is behind", STRIKES, this::promoteALaggingStandby);
        survive("Restore to an earlier point", STRIKES, this::restoreABackup);
        survive("Full volume", 1, this::fillTheVolume);
        var obstacles = new Obstacles(db, () -> apis.get(0), () -> workload.awaitProgress(PROGRESS));
        survive("`begin; analyze;` stays open", 1, obstacles::leaveAnAnalyzeOpen);
        survive("The log refuses one transaction", STRIKES, obstacles::refuseOneTransaction);
        survive("A column of 216,000 nested fields", 1, obstacles::nestCompositeTypes);
        survive("A 63 MB insert under `temp_file_limit` and timeouts", 1, obstacles::limitTemporaryFilesAndTime);
        survive("Clock steps back an hour", 1, this::stepTheClockBack);
        survive("Service off during " + WRITES_WHILE_OFF + " writes", 1, this::writeWithTheServiceOff);
        System.out.println(report);
    }

    @AfterEach
    void stopEverything() throws IOException {
        if (workload != null) {
            workload.close();
        }
        for (var replica : replicas) {
            if (replica != null) {
                replica.kill();
            }
        }
        servers.forEach(SystemPostgres::close);
        if (relay != null) {
            relay.close();
        }
    }

    private void survive(String name, int times, Fault fault) throws Exception {
        var counters = List.of(
                workload.commits,
                workload.failedWrites,
                workload.pages,
                workload.pushes,
                workload.retries,
                workload.restarts);
        counters.forEach(counter -> counter.set(0));
        workload.start();
        for (int i = 0; i < times; i++) {
            workload.awaitProgress(PROGRESS);
            fault.strike();
        }
        workload.awaitProgress(PROGRESS);
        awaitReplicas();
        boolean losesCommits = name.startsWith("Promotion") || name.startsWith("Restore");
        long ledgerRows = workload.stopAndCheck(losesCommits);
        assertThat(workload.restarts.get() > 0)
                .as("%s gave clients a 410", name)
                .isEqualTo(losesCommits);
        report.append("| ").append(name).append(times > 1 ? " (" + times + " times)" : "");
        counters.forEach(counter -> report.append(" | ").append(counter));
        report.append(" | ").append(ledgerRows).append(" |\n");
    }

    private void killTheSealer() {
        int sealer = freezeInMidRound();
        replicas[sealer].kill();
        startReplicas(sealer);
    }

    private void freezeTheSealer() {
        int sealer = freezeInMidRound();
        try {
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> apis.get(1 - sealer).get("/v1/token").status() == 200);
        } finally {
            signal("CONT", sealer);
        }
    }

    /** Stops a replica at a moment when it holds the lock and has written to the log, and returns which. */
    private int freezeInMidRound() {
        String sealing = """
                select right(application_name, 1) from pg_locks join pg_stat_activity using (pid)
                 where relation = 'tidemark.log'::regclass and mode = 'RowExclusiveLock' and application_name ~ '^replica'
                   and clock_timestamp() - xact_start > '20 ms'""";
        for (int attempt = 0; attempt < 20; attempt++) {
            db.execute("insert into ledger (note) select 'bulk' from generate_series(1, " + LONG_ROUND_ROWS + ")");
            while (db.number("select count(*) from tidemark.intake") >= LONG_ROUND_ROWS) {
                for (String holder : db.strings(sealing)) {
                    int replica = Integer.parseInt(holder);
                    signal("STOP", replica);
                    if (db.strings(sealing).contains(holder)) {
                        return replica;
                    }
                    signal("CONT", replica);
                }
            }
        }
        throw new AssertionError("No replica was caught in mid-round.");
    }

    private void crashPostgres() {
        primary.close();
        primary.start();
    }

    private void promoteALaggingStandby() throws IOException {
        var standby = remember(primary.copy(true)).start();
        workload.awaitProgress(PROGRESS);
        try (var following = standby.database()) {
            following.execute("alter system set primary_conninfo = ''");
            following.execute("select pg_reload_conf()");
        }
        workload.awaitProgress(PROGRESS);
        primary.close();
        standby.promote();
        switchTo(standby);
    }

    private void restoreABackup() throws IOException {
        var backup = remember(primary.copy(false));
        workload.awaitProgress(PROGRESS);
        primary.close();
        switchTo(backup.start());
    }

    /** The volume holds the intake and the commits, so both writers and the sealer run out of room. */
    private void fillTheVolume() throws IOException {
        Path volume = Files.createDirectory(scratch.resolve("volume"));
        Shell.run("mount", "-t", "tmpfs", "-o", "size=64m,uid=65534,mode=700", "tmpfs", volume);
        try {
            db.execute("create tablespace small location '" + volume + "'");
            db.execute("alter table tidemark.commit set tablespace small");
            db.execute("vacuum full tidemark.intake");
            db.execute("alter table tidemark.intake set tablespace small");
            Path ballast = volume.resolve("ballast");
            Shell.run("fallocate", "--length", Files.getFileStore(volume).getUsableSpace(), ballast);
            await().atMost(PATIENCE).until(() -> workload.failedWrites.get() > PROGRESS);
            Files.delete(ballast);
            workload.awaitProgress(PROGRESS);
            db.execute("alter table tidemark.commit set tablespace pg_default");
            db.execute("alter table tidemark.intake set tablespace pg_default");
            db.execute("drop tablespace small");
        } finally {
            Shell.run("umount", "--lazy", volume);
        }
    }

    private void stepTheClockBack() throws IOException {
        clock.setBehind(Duration.ofHours(1));
        long halfway = Instant.now().minus(Duration.ofMinutes(30)).getEpochSecond();
        await().until(() -> db.number("select extract(epoch from clock_timestamp())::int8") < halfway);
        workload.awaitProgress(5 * PROGRESS);
    }

    private void writeWithTheServiceOff() {
        for (var replica : replicas) {
            replica.stop();
        }
        db.execute("""
                do $$ begin for batch in 1..%d loop
                  insert into ledger (note) select 'off' from generate_series(1, 10);
                  set local synchronous_commit = off; commit;
                end loop; end $$""".formatted(WRITES_WHILE_OFF / 10));
        workload.awaitCommits(PROGRESS);
        startReplicas(0, 1);
    }

    private void startReplicas(int... numbers) {
        for (int number : numbers) {
            var environment = new HashMap<>(clock.environment());
            environment.put("TIDEMARK_DATABASE_URL", db.url() + "?application_name=replica" + number);
            replicas[number] = ServiceProcess.launch(db, environment);
        }
        for (int number : numbers) {
            apis.set(number, replicas[number].awaitListening().api());
        }
    }

    private void awaitReplicas() {
        apis.forEach(api -> await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> api.get("/v1/token").status() == 200));
    }

    private void switchTo(SystemPostgres server) {
        primary = server;
        relay.switchTo(server.port());
    }

    private void signal(String name, int replica) {
        Shell.run("kill", "-" + name, replicas[replica].pid());
    }

    private SystemPostgres remember(SystemPostgres server) {
        servers.add(server);
        return server;
    }
}
