package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Service;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A user's window of 100,000 rows by time, moved by a hundredth of its width, beside loading it. */
public final class MovingWindow {
    private static final String COLLECTION = """
            {"tables": [{"table": "windowed", "where": {"active": {"equals": true}},
                         "subset": {"created_at": {"gte": {"param": "from"}, "lt": {"param": "to"}}}}]}""";

    /** The row with id n was created a little over n seconds after this, and every second row is active. */
    private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");

    private static final int MOVES_PER_RUN = 10;

    private final Http user;
    private final int rows;
    private String token = "";
    private int start = 1;

    private MovingWindow(Http user, int rows) {
        this.user = user;
        this.rows = rows;
    }

    public static void run(Bench bench) throws Exception {
        Service service = bench.rig().service();
        int rows = 100 * bench.scaled(1_000);
        var items = Items.create(service.sql(), "windowed");
        items.insert(1, 10 * rows);
        service.sql().run("create index on windowed (created_at)");
        service.track(items.name());
        service.admin().send("PUT", "/v1/collections/windowed", COLLECTION);
        service.settle();

        var window = new MovingWindow(service.user("user-1"), rows);
        double[] millis = Timing.medians(bench.runs(), List.of(window::load, window::move));
        bench.report()
                .compare("A window that moves by 1 %", "ms", millis[1], "Loading it", millis[0], Target.atMost(0.1));
    }

    private double load() throws Exception {
        return pull("", rows, 0);
    }

    private double move() throws Exception {
        double millis = 0;
        for (int move = 0; move < MOVES_PER_RUN; move++) {
            start += 2 * rows / 100;
            millis += pull("&since=" + token, rows / 100, rows / 100);
        }
        return millis / MOVES_PER_RUN;
    }

    private double pull(String since, int upserts, int deletes) throws Exception {
        String params = "{\"from\": \"%s\", \"to\": \"%s\"}".formatted(timeOf(start), timeOf(start + 2L * rows));
        String path = "/v1/sync?collection=windowed&params=" + URLEncoder.encode(params, StandardCharsets.UTF_8)
                + Bench.LIMIT;
        var pages = new ArrayList<String>();
        double seconds = Timing.seconds(() -> token = user.pages(path, since, "since", pages::add));
        Check.count("upserts", upserts, count(pages, "upsert"));
        Check.count("deletes", deletes, count(pages, "delete"));
        return 1e3 * seconds;
    }

    private static Instant timeOf(long id) {
        return FIRST.plusSeconds(id).plusNanos(1000 * id);
    }

    private static long count(List<String> pages, String op) {
        var item = Pattern.compile("\"op\":\"" + op + "\"");
        return pages.stream().flatMap(page -> item.matcher(page).results()).count();
    }
}
