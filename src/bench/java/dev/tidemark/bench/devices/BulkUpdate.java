package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;

/** One statement updates the rows of half the users while all wait. The others' next change is timed. */
public final class BulkUpdate {
    private record Outcome(double usualMillis, double nextMillis, double seconds, double cpuMillis) {}

    private static final int USUAL_CHANGES = 200;

    private final Service service;
    private final int users;
    private final int rows;
    private final AtomicLong updated = new AtomicLong();
    private final BlockingQueue<Long> arrivals = new LinkedBlockingQueue<>();
    private long lastId;

    private BulkUpdate(Service service, int users, int rows) {
        this.service = service;
        this.users = users;
        this.rows = rows;
        lastId = rows;
    }

    public static void run(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase());
                var clients = new LiveClients()) {
            var bulk = new BulkUpdate(service, 2 * bench.scaled(500), bench.scaled(90_000));
            bulk.connect(clients);
            var outcomes = Timing.interleave(bench.runs(), List.<Callable<Outcome>>of(bulk::update))
                    .get(0);
            clients.requireLive();
            String what = "an update of %,d rows".formatted(bulk.rows);
            bench.report()
                    .compare(
                            "Another user's next change, once " + what + " is sealed",
                            "ms",
                            Timing.median(outcomes, Outcome::nextMillis),
                            "The usual delay",
                            Timing.median(outcomes, Outcome::usualMillis),
                            Target.atMost(3));
            String delivery = "From sealing %s until its %,d users have it".formatted(what, bulk.users / 2);
            bench.report().figure(delivery, "s", Timing.median(outcomes, Outcome::seconds));
            bench.report().figure(delivery + ", CPU", "ms", Timing.median(outcomes, Outcome::cpuMillis));
        }
    }

    /** Users with even numbers own the rows. */
    private void connect(LiveClients clients) throws Exception {
        Projects.create(service);
        service.sql()
                .run("insert into notes select n, 'user-' || 2 * (n %% %d), '' from generate_series(1, %d) n"
                        .formatted(users / 2, rows));
        Projects.track(service);
        Projects.define(service, "app", Projects.rule("notes", Projects.OWN));
        for (int user = 0; user < users; user++) {
            clients.open(service.user("user-" + user), "/v1/sync/stream?collection=app", page -> {
                updated.addAndGet(Device.count(page, "\"body\":\"bulk"));
                if (page.contains("\"body\":\"single")) {
                    arrivals.add(System.nanoTime());
                }
            });
        }
        clients.requireLive();
    }

    private Outcome update() throws Exception {
        service.catchUp();
        var usual = DoubleStream.builder();
        for (int i = 0; i < USUAL_CHANGES; i++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            usual.add(singleChange());
        }
        updated.set(0);
        service.sql().run("update notes set body = 'bulk %d' where id <= %d".formatted(lastId, rows));
        service.seal();
        long sealed = System.nanoTime();
        double next = singleChange();
        var before = service.cpu();
        Check.eventually("the updated rows", () -> updated.get() >= rows);
        double seconds = (System.nanoTime() - sealed) / 1e9;
        Check.count("updated rows", rows, updated.get());
        return new Outcome(
                Timing.quantile(usual.build(), 0.5),
                next,
                seconds,
                service.cpu().withoutCompiler().microsSince(before) / 1e3);
    }

    /** Milliseconds from sending it until its user has it. */
    private double singleChange() throws Exception {
        long id = ++lastId;
        long start = System.nanoTime();
        service.sql().run("insert into notes values (%d, 'user-%d', 'single')".formatted(id, (2 * id + 1) % users));
        Long arrived = arrivals.poll(90, TimeUnit.SECONDS);
        Check.that(arrived != null, "A change did not arrive.");
        return (arrived - start) / 1e6;
    }
}
