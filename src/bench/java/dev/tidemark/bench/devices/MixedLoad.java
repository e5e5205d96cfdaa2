package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Ten minutes of everything at once on two replicas: live users with nested rules, visitors, steady writes, pushes and
 * bulk updates. The rates follow the number of users. It fails if a comment is lost or repeated, or a copy ends wrong.
 */
public final class MixedLoad {
    private static final int USERS_PER_WRITE_A_SECOND = 100;
    private static final int USERS_PER_PUSH_A_SECOND = 1000;
    private static final int USERS_PER_VISIT_A_SECOND = 500;
    private static final int BULK_UPDATES = 3;
    private static final int USERS_WHO_KEEP_ROWS = 200;

    /** One step of a repeated task, which has a database session and dice of its own. */
    private interface Step {
        void run(Session sql, Random random) throws Exception;
    }

    private final Bench bench;
    private final List<Service> replicas;
    private final Company company;
    private final int seconds;
    private final List<LiveUser> users = new ArrayList<>();
    private final Queue<Double> delays = new ConcurrentLinkedQueue<>();
    private final Queue<Double> pushes = new ConcurrentLinkedQueue<>();
    private final Queue<Double> visits = new ConcurrentLinkedQueue<>();
    private final Map<Integer, String> visitorTokens = new ConcurrentHashMap<>();
    private volatile double mostResident;

    private MixedLoad(Bench bench, List<Service> replicas) {
        this.bench = bench;
        this.replicas = replicas;
        company = new Company(Math.max(5, bench.scaled(2_500)));
        seconds = bench.scaled(600);
    }

    public static void run(Bench bench) throws Exception {
        String database = bench.rig().newDatabase();
        try (Service one = bench.rig().start(database, "-Xmx512m");
                Service other = bench.rig().start(database, "-Xmx512m");
                var clients = new LiveClients()) {
            var load = new MixedLoad(bench, List.of(one, other));
            load.company.create(one);
            double connecting = Timing.seconds(() -> load.connect(clients));
            load.report("users connected and loaded", "/s", load.company.liveUsers / connecting);
            load.measure();
            clients.requireLive();
        }
    }

    private void connect(LiveClients clients) throws Exception {
        for (int number = 0; number < company.liveUsers; number++) {
            var user = new LiveUser(company, number, delays, number < USERS_WHO_KEEP_ROWS);
            users.add(user);
            clients.open(
                    replicas.get(number % 2).user("user-" + number), "/v1/sync/stream?collection=app", user::receive);
        }
        clients.requireLive();
    }

    private void measure() throws Exception {
        var pids = replicas.stream().map(Service::pid).toList();
        var servicesBefore = CpuClock.read(pids);
        var databaseBefore = CpuClock.read(replicas.get(0).backends());
        double elapsed = Timing.seconds(this::runTasks);
        double services = CpuClock.read(pids).microsSince(servicesBefore) / 1e4 / elapsed;
        double database = CpuClock.read(replicas.get(0).backends()).microsSince(databaseBefore) / 1e4 / elapsed;

        long due = Company.MEMBERS_PER_PROJECT * company.timedComments.get();
        Check.eventually("every comment", () -> delays.size() >= due);
        for (var user : users) {
            Check.eventually(
                    "a user's copy", () -> user.isUpToDate(replicas.get(0).sql()));
        }
        Check.count("comments delivered", due, delays.size());

        report("comments delivered", "/s", due / elapsed);
        reportTimes("delay from writer to user", delays);
        reportTimes("a push", pushes);
        reportTimes("a visitor's sync", visits);
        report("CPU of both replicas", "% of a core", services);
        report("CPU of their database sessions", "% of a core", database);
        report("most resident memory of a replica", "MB", mostResident);
    }

    private void runTasks() throws Exception {
        double live = company.liveUsers;
        List<Callable<Integer>> tasks = List.of(
                () -> repeat(live / USERS_PER_WRITE_A_SECOND, company::write),
                () -> repeat(live / USERS_PER_PUSH_A_SECOND, this::push),
                () -> repeat(live / USERS_PER_VISIT_A_SECOND / 2, this::visit),
                () -> repeat(live / USERS_PER_VISIT_A_SECOND / 2, this::visit),
                () -> repeat(
                        (double) BULK_UPDATES / seconds, (sql, random) -> sql.run("update notes set body = md5(body)")),
                () -> repeat(1, (sql, random) -> noteMemory()));
        var threads = Executors.newCachedThreadPool();
        try {
            for (Future<Integer> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Keeps to the rate on average, so a step that was held up is made up for. Returns how many it ran. */
    private int repeat(double perSecond, Step step) throws Exception {
        int steps = (int) Math.max(1, Math.round(perSecond * seconds));
        var random = new Random();
        try (Session sql = replicas.get(0).connect()) {
            long start = System.nanoTime();
            for (int i = 0; i < steps; i++) {
                TimeUnit.NANOSECONDS.sleep(start + (long) (1e9 * seconds * (i + 0.5) / steps) - System.nanoTime());
                step.run(sql, random);
            }
        }
        return steps;
    }

    private void push(Session sql, Random random) throws Exception {
        pushes.add(1e3 * Timing.seconds(() -> company.pushComment(replicas.get(random.nextInt(2)), random)));
    }

    /** Somebody who is not live syncs on either replica, for the first time or from where they left off. */
    private void visit(Session sql, Random random) throws Exception {
        int number = company.liveUsers + random.nextInt(company.liveUsers / 2);
        Http user = replicas.get(random.nextInt(2)).user("user-" + number);
        String since = visitorTokens.getOrDefault(number, "");
        visits.add(1e3
                * Timing.seconds(() -> visitorTokens.put(
                        number, "&since=" + user.pages("/v1/sync?collection=app", since, "since", page -> {}))));
    }

    private void noteMemory() throws IOException {
        double most = mostResident;
        for (var replica : replicas) {
            most = Math.max(most, replica.residentMegabytes());
        }
        mostResident = most;
    }

    private void reportTimes(String what, Queue<Double> millis) {
        for (int percent : List.of(50, 90, 99, 100)) {
            double quantile = Timing.quantile(millis.stream().mapToDouble(Double::doubleValue), percent / 100.0);
            report(what + (percent == 100 ? ", worst" : ", p" + percent), "ms", quantile);
        }
    }

    private void report(String what, String unit, double value) {
        bench.report()
                .figure(
                        "Mixed load of %,d users for %d s: %s".formatted(company.liveUsers, seconds, what),
                        unit,
                        value);
    }
}
