package dev.tidemark.bench.work;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Sealed changes posted to a receiver, beside the same changes fetched in the largest pages. */
public final class WebhookBacklog {
    private static final String SUBSCRIPTION = "/v1/subscriptions/webhook";

    private WebhookBacklog() {}

    public static void run(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase(), "-Xmx256m")) {
            compare(bench, service);
        }
    }

    private static void compare(Bench bench, Service service) throws Exception {
        int entries = bench.scaled(300_000);
        var items = Items.tracked(service, "webhook_changes");
        String since = service.token(items.name());
        items.insertInTransactions(1, entries);
        service.settle();
        String changes = "/v1/changes?table=" + items.name() + Bench.LIMIT;
        double[] rates = Timing.medians(
                bench.runs(),
                List.of(
                        () -> posted(service, items, since, entries),
                        () -> Reading.pageRate(service, changes, "&since=" + since, entries)));
        bench.report()
                .compare(
                        "A backlog to a webhook",
                        "/s",
                        rates[0],
                        "Reading `/v1/changes`",
                        rates[1],
                        Target.atLeast(0.7));
    }

    private static double posted(Service service, Items items, String since, int entries) throws Exception {
        var arrivals = new Arrivals(1, entries);
        var receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                arrivals.addPage(
                        new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1),
                        Arrivals.KEY);
                exchange.sendResponseHeaders(204, -1);
            }
        });
        receiver.start();
        try {
            long start = System.nanoTime();
            service.admin().send("PUT", SUBSCRIPTION, """
                    {"tables": ["%s"], "start": "%s", "webhook": {"url": "http://127.0.0.1:%d/"}}""".formatted(
                            items.name(), since, receiver.getAddress().getPort()));
            double seconds = (arrivals.await() - start) / 1e9;
            service.admin().send("DELETE", SUBSCRIPTION, "");
            return entries / seconds;
        } finally {
            receiver.stop(0);
        }
    }
}
