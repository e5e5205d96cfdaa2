package dev.tidemark.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Searches of one table's whole history, beside the same questions in SQL on a jsonb audit table of the same changes. */
public final class Searching {
    /** @param ofRow SQL in which {@code @} stands for the old or the new row */
    private record Question(String name, String parameter, String value, String ofRow) {}

    private static final int ENTRIES_PER_ROW = 4;
    private static final Pattern ITEM = Pattern.compile("{\"token\":", Pattern.LITERAL);

    /** What a trigger would have written for the same changes. Written in bulk, it takes a fraction of the time. */
    private static final String AUDIT = """
            create unlogged table searched_audit (id bigint generated always as identity primary key,
                                                  at timestamptz default now(), op text, old_row jsonb, new_row jsonb);
            insert into searched_audit (op, new_row) select 'INSERT', to_jsonb(searched) from searched""";

    private static final String AUDIT_OF_UPDATES = """
            insert into searched_audit (op, old_row, new_row)
            select 'UPDATE', new_row, jsonb_set(new_row, '{quantity}', to_jsonb((new_row -> 'quantity')::int + 1))
              from searched_audit where id > %d order by id""";

    private Searching() {}

    public static void run(Bench bench) throws Exception {
        int rows = bench.scaled(1_000_000 / ENTRIES_PER_ROW);
        int entries = rows * ENTRIES_PER_ROW;
        Service service = bench.rig().service();
        var items = Items.tracked(service, "searched");
        String since = "&since=" + service.token(items.name());
        items.insertInTransactions(1, rows);
        service.sql().run(AUDIT);
        for (int i = 1; i < ENTRIES_PER_ROW; i++) {
            items.updateInTransactions(1, rows);
            service.sql().run(AUDIT_OF_UPDATES.formatted((i - 1) * rows));
        }
        service.settle();

        String title = service.sql().text("select title from searched where id = " + rows / 2);
        String part = title.substring(10, 22).toUpperCase(Locale.ROOT);
        var questions = List.of(
                new Question("`search` for part of one row's text", "search", part, "@::text ilike '%" + part + "%'"),
                new Question(
                        "`where` a text equals",
                        "where",
                        "{\"title\": {\"equals\": \"" + title + "\"}}",
                        "@ ->> 'title' = '" + title + "'"),
                new Question(
                        "`where` an amount is unusually high",
                        "where",
                        "{\"price\": {\"gt\": 999.9}}",
                        "(@ ->> 'price')::numeric > 999.9"),
                new Question(
                        "`where` two ranges that every block meets",
                        "where",
                        "{\"quantity\": {\"gt\": 100}, \"score\": {\"gt\": 124.5}}",
                        "(@ ->> 'quantity')::int > 100 and (@ ->> 'score')::float8 > 124.5"));

        double first = Timing.seconds(() -> matches(service, questions.get(0), since));
        bench.report()
                .figure(
                        "The first `search` of %,d entries, while summaries are made".formatted(entries),
                        "ms",
                        first * 1e3);
        String summaries =
                " from tidemark.search_summary where " + items.entriesAfter(0).replace("version", "until_version");
        Check.reaches("summaries", entries / 1024, () -> service.sql().number("select count(*)" + summaries));
        bench.report()
                .figure(
                        "Summaries for each entry",
                        "bytes",
                        (double) service.sql()
                                        .number(
                                                "select sum(length(positions) + length(sketches) + length(whole_values) + length(text_runs))"
                                                        + summaries)
                                / entries);

        try (Session peer = service.connect()) {
            for (Question question : questions) {
                String query = "(select * from searched_audit where (%s) or (%s) order by id + 0)"
                        .formatted(
                                question.ofRow().replace("@", "old_row"),
                                question.ofRow().replace("@", "new_row"));
                long expected = matches(service, question, since);
                double[] seconds = Timing.medians(
                        bench.runs(),
                        List.of(
                                () -> Timing.seconds(
                                        () -> Check.count("matches", expected, matches(service, question, since))),
                                () -> Timing.seconds(
                                        () -> Check.count("audit rows", expected, peer.copyOut(query, "text")))));
                bench.report()
                        .compare(
                                "%s, in %,d entries".formatted(question.name(), entries),
                                "/s",
                                entries / seconds[0],
                                "SQL on `jsonb`",
                                entries / seconds[1],
                                Target.atLeast(2));
            }
        }
    }

    /** Follows a list of changes to its end, and counts them. */
    static long count(Service service, String path, String start) throws IOException {
        var found = new AtomicLong();
        service.admin()
                .pages(
                        path,
                        start,
                        "since",
                        page -> found.addAndGet(ITEM.matcher(page).results().count()));
        return found.get();
    }

    private static long matches(Service service, Question question, String since) throws IOException {
        return count(
                service,
                "/v1/changes?table=searched&" + question.parameter() + "=" + URLEncoder.encode(question.value(), UTF_8)
                        + Bench.LIMIT,
                since);
    }
}
