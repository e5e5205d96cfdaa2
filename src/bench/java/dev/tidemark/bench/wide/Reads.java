package dev.tidemark.bench.wide;

import static dev.tidemark.bench.wide.Call.fixed;
import static dev.tidemark.bench.wide.Call.perRow;
import static dev.tidemark.bench.wide.Call.perTable;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.wide.Input.Grows;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The calls that change nothing. */
final class Reads {
    private static final int PAGE = Sample.OWNED;
    private static final String ONE_PAGE = "&limit=" + PAGE;
    private static final String CHANGES = "/v1/changes?table=subject";
    private static final String NET = "/v1/net-changes?table=subject";
    private static final String SYNC = "/v1/sync?table=subject";
    private static final String ROWS = "/v1/rows?table=subject";

    private Reads() {}

    static List<Call> lookUps() {
        List<Call> calls = new ArrayList<>(List.of(
                fixed("token at a time", s -> s.admin.get("/v1/token?table=subject&at=" + s.lateTime)),
                fixed("explain a token", s -> s.admin.get("/v1/tokens/" + s.late)),
                fixed("changes, first page", s -> page(s.admin, CHANGES + "&since=" + s.start + ONE_PAGE, PAGE)),
                fixed("changes, newest page", s -> page(s.admin, CHANGES + "&order=desc" + ONE_PAGE, PAGE)),
                fixed("changes of a row", s -> page(s.admin, CHANGES + key(s), s.entries / s.rows + 1)),
                fixed("changes by an actor", s -> page(s.admin, CHANGES + "&actor=editor", 1)),
                fixed("changes by a rare operation", s -> page(s.admin, CHANGES + "&op=delete", 1)),
                fixed("changes of a rare column", s -> page(s.admin, CHANGES + "&op=update&column=owner", 1)),
                fixed(
                        "changes of the database, newest page",
                        s -> page(s.admin, "/v1/changes?order=desc" + ONE_PAGE, PAGE)),
                fixed("changes of the database by a rare operation", s -> page(s.admin, "/v1/changes?op=delete", 1)),
                fixed(
                        "sync stream of one user",
                        s -> stream(s.user, "/v1/sync/stream?collection=subject", Sample.OWNED)),
                fixed("net changes, first page", s -> page(s.admin, NET + "&since=" + s.start + ONE_PAGE, PAGE)),
                fixed("net changes, last commit", s -> page(s.admin, NET + "&since=" + s.late, 1)),
                fixed("sync, first page", s -> s.admin.get(SYNC + ONE_PAGE)),
                fixed("sync of one user", s -> pages(s.user, "/v1/sync?collection=subject", "", "since", Sample.OWNED)),
                fixed("rows, first page", s -> page(s.admin, ROWS + ONE_PAGE, PAGE)),
                fixed("past rows, first page", s -> page(s.admin, ROWS + "&token=" + s.late + ONE_PAGE, PAGE)),
                fixed("one past row", s -> page(s.admin, ROWS + "&token=" + s.late + key(s), 1)),
                fixed(
                        "transactions, newest two",
                        s -> page(s.admin, "/v1/transactions?table=subject&order=desc&limit=2", 2)),
                fixed("one transaction", s -> s.admin.get("/v1/transactions/" + s.lastVersion)),
                fixed(
                        "revert, dry run",
                        s -> Check.count(
                                "reverted rows",
                                1,
                                s.admin
                                        .send("POST", "/v1/transactions/" + s.lastVersion + "/revert?dryRun=true", "{}")
                                        .required("total")
                                        .asInt())),
                fixed("retention run with nothing due", s -> s.admin.send("POST", "/v1/retention/run", "{}"))));
        for (String path : List.of(
                "/v1/token",
                "/v1/tables/subject",
                "/v1/ddl?table=subject",
                "/v1/activity?table=subject",
                "/v1/integrity/digest",
                "/v1/integrity/removals",
                "/v1/admin-events?limit=2",
                "/v1/collections",
                "/v1/collections/subject",
                "/v1/retention",
                "/v1/keys",
                "/v1/me")) {
            calls.add(fixed("`" + path + "`", s -> s.admin.get(path)));
        }
        calls.add(perTable(
                "changes of a schema, first page",
                s -> page(s.admin, "/v1/changes?schema=others&op=insert&limit=1", 1)));
        calls.add(perTable("sync of a schema, first page", s -> s.admin.get("/v1/sync?schema=others")));
        calls.add(fixed(
                "net changes of the database, last commit",
                s -> page(s.admin, "/v1/net-changes?since=" + s.lateInDatabase, 1)));
        for (String path : List.of("/v1/tables", "/v1/tables?tracked=false", "/v1/schemas")) {
            calls.add(perTable("`" + path + "`", s -> s.admin.get(path)));
        }
        return calls;
    }

    static List<Call> wholeRanges() {
        List<Call> calls = new ArrayList<>(List.of(
                perRow("all changes", s -> pages(s.admin, CHANGES, "&since=" + s.start, "since", s.entries)),
                perRow("all net changes", s -> pages(s.admin, NET, "&since=" + s.start, "cursor", s.rows)),
                perRow("first sync", s -> pages(s.admin, SYNC, "", "since", s.rows)),
                perRow("all past rows", s -> pages(s.admin, ROWS, "&token=" + s.late, "cursor", s.rows)),
                perRow(
                        "changes as a stream",
                        s -> stream(s.admin, "/v1/changes/stream?table=subject&since=" + s.start, s.entries)),
                new Call(
                        "verify the log",
                        Set.of(Grows.values()),
                        true,
                        s -> Check.that(
                                s.admin
                                        .send("POST", "/v1/integrity/verify", s.admin.get("/v1/integrity/digest"))
                                        .required("intact")
                                        .asBoolean(),
                                "The log is not intact."))));
        calls.addAll(exports("changes", s -> CHANGES + "&since=" + s.start, s -> s.entries));
        calls.addAll(exports("net changes", s -> NET + "&since=" + s.start, s -> s.rows));
        calls.addAll(exports("rows", s -> ROWS, s -> s.rows));
        return calls;
    }

    private static List<Call> exports(String what, Function<Sample, String> path, ToLongFunction<Sample> items) {
        return List.of(
                perRow(
                        what + " as CSV",
                        s -> Check.count("lines", items.applyAsLong(s) + 1, s.admin.lines(path.apply(s), "text/csv"))),
                perRow(
                        what + " as NDJSON",
                        s -> Check.count(
                                "lines", items.applyAsLong(s), s.admin.lines(path.apply(s), "application/x-ndjson"))));
    }

    private static String key(Sample sample) {
        return "&key=" + URLEncoder.encode(sample.key, UTF_8);
    }

    static void page(Http caller, String path, long items) throws IOException {
        Check.count("items", items, caller.json(path).required("items").size());
    }

    private static void pages(Http caller, String path, String start, String resume, long items) throws IOException {
        var found = new LongAdder();
        caller.pages(path + Bench.LIMIT, start, resume, page -> found.add(keysIn(page)));
        Check.count("items", items, found.sum());
    }

    private static void stream(Http caller, String path, long items) throws InterruptedException {
        var found = new LongAdder();
        try (var clients = new LiveClients()) {
            clients.open(caller, path, page -> found.add(keysIn(page)));
            clients.requireLive();
        }
        Check.count("items", items, found.sum());
    }

    private static int keysIn(String page) {
        String marker = "\"key\":{";
        int keys = 0;
        for (int at = page.indexOf(marker); at >= 0; at = page.indexOf(marker, at + 1)) {
            keys++;
        }
        return keys;
    }
}
