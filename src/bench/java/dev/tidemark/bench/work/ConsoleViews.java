package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.io.IOException;
import java.util.List;

/** The requests behind the first screen of each console view that reads the log, on a long log and on a short one. */
public final class ConsoleViews {
    private record View(String name, List<String> paths) {
        View(String name, String... paths) {
            this(name, List.of(paths));
        }
    }

    private static final int SHORT_LOG = 100_000;
    private static final int LOADS = 5;
    private static final String TABLES = "tables?history=true";
    private static final String TABLE = "tables/" + CopiedLog.TABLE;
    private static final String PAGE = "limit=50&partial=true";
    private static final String ROW = "table=" + CopiedLog.TABLE + "&key=%7B%22id%22:" + CopiedLog.FIRST_ID + "%7D";

    private ConsoleViews() {}

    public static void run(Bench bench) throws Exception {
        int entries = Math.max(SHORT_LOG, bench.scaled(1_000_000));
        try (Service shortLog = CopiedLog.start(bench.rig(), SHORT_LOG);
                Service longLog = CopiedLog.start(bench.rig(), entries)) {
            List<View> ofShort = views(shortLog);
            List<View> ofLong = views(longLog);
            for (int i = 0; i < ofLong.size(); i++) {
                View view = ofLong.get(i);
                View same = ofShort.get(i);
                double[] millis =
                        Timing.medians(bench.runs(), List.of(() -> load(longLog, view), () -> load(shortLog, same)));
                bench.report()
                        .compare(
                                "The console's %s, on %,d entries".formatted(view.name(), entries),
                                "ms",
                                millis[0],
                                "itself, on %,d".formatted(SHORT_LOG),
                                millis[1],
                                Target.atMost(3));
            }
        }
    }

    private static List<View> views(Service service) throws IOException {
        var last = service.admin()
                .json("/v1/transactions?order=desc&limit=1")
                .required("items")
                .required(0);
        String itsChanges = "changes?since=%s&until=%s&%s"
                .formatted(
                        last.required("since").asText(), last.required("until").asText(), PAGE);
        return List.of(
                new View(
                        "timeline",
                        TABLES,
                        "token",
                        "changes?order=desc&" + PAGE,
                        "activity?partial=true&buckets=80",
                        "attribution"),
                new View("rows", TABLES, TABLE, "rows?limit=50&table=" + CopiedLog.TABLE),
                new View("row", TABLE, "foreign-keys", "rows?" + ROW, "changes?order=desc&limit=50&" + ROW),
                new View("transactions", TABLES, "transactions?order=desc&" + PAGE),
                new View("transaction", "transactions/" + last.required("version"), itsChanges),
                new View("net changes", TABLES, "net-changes?" + PAGE),
                new View("schema history", TABLES, "ddl?order=desc&limit=50"),
                new View("actors", "attribution"),
                new View("export", TABLES),
                new View("tables", "tables", "tables?tracked=false", "schemas"),
                new View("table", TABLE),
                new View("retention", "retention", TABLES));
    }

    private static double load(Service service, View view) throws Exception {
        double seconds = Timing.seconds(() -> {
            for (int load = 0; load < LOADS; load++) {
                for (String path : view.paths()) {
                    service.admin().get("/v1/" + path);
                }
            }
        });
        return seconds / LOADS * 1e3;
    }
}
