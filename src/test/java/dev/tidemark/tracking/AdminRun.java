package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * G4 and G7 together: a table is written to while admins and migrations do random things to it. No value of an excluded or
 * secret column may reach the log or an answer, and each write must be in an answer or inside a gap that it names.
 */
public final class AdminRun {
    private static final int STEPS = 14;
    private static final String MARK = "hunter2";
    private static final String CLOCK = "select to_json(clock_timestamp()) #>> '{}'";

    /** @param captured the table was seen to be capturing just before, so only a purge excuses its absence */
    private record Write(int id, Instant began, Instant ended, boolean captured) {}

    private final TestDatabase db;
    private final TestApi api;
    private final Random random;
    private final String schema;
    private final List<Write> writes = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private String name = "t";
    private String excluded = "hidden";
    private String secret = "password";
    private boolean stopped;

    private AdminRun(TestDatabase db, TestApi api, Random random) {
        this.db = db;
        this.api = api;
        this.random = random;
        schema = db.createSchema();
    }

    /** The role of {@code logReader} must be able to read Tidemark's own tables. */
    public static void check(TestDatabase db, TestDatabase logReader, TestApi api, Random random) {
        var run = new AdminRun(db, api, random);
        try {
            run.live();
            assertThat(logReader.strings("""
                    select convert_from(coalesce(before, '') || coalesce(after, '') || coalesce(detail, ''), 'UTF8')
                      from tidemark.log join tidemark.table_state using (table_id) where schema_name = ?::name""", run.schema)).isNotEmpty().noneMatch(entry -> entry.contains(MARK));
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(failure.getMessage() + "\nafter\n" + String.join("\n", run.history), failure);
        }
        run.call("DELETE", "schemas/" + run.schema + "?purge=true", null);
        db.execute("drop schema " + run.schema + " cascade");
    }

    private void live() {
        sql("create table @t (id int primary key, note text, hidden text, password text)");
        boolean onSchema = random.nextBoolean();
        call("PUT", onSchema ? "schemas/" + schema : table(), "{'excludeColumns': ['hidden'], 'retention': 'P7Y'}");
        for (int step = 0; step < STEPS; step++) {
            act();
            write();
            if (random.nextInt(4) == 0) {
                checkAnswers();
            }
        }
        resume();
        write();
        checkAnswers();
        assertThat(api.get("/v1/" + table()).ok().get("effectiveRetention").asText())
                .isIn("P7Y", "forever");
    }

    private void act() {
        switch (random.nextInt(10)) {
            case 0 -> {
                call("PUT", table(), Fuzz.pick(random, List.of("{}", "{'retention': 'forever'}", "{'hold': false}")));
                stopped = false;
            }
            case 1 -> call("PUT", "schemas/" + schema, Fuzz.pick(random, List.of("{}", "{'retention': 'forever'}")));
            case 2 -> {
                resume();
                call(
                        "DELETE",
                        (random.nextBoolean() ? table() : "schemas/" + schema) + "?purge=" + (random.nextInt(3) == 0),
                        null);
                stopped = true;
            }
            case 3 -> resume();
            case 4, 5 -> swap();
            case 6 -> {
                // Without event triggers, a swapped-in table must be seen under the name before it gives that up.
                resume();
                renameTo(name.equals("t") ? "u" : "t");
            }
            case 7 -> {
                boolean ofSecret = random.nextBoolean();
                String next = "c" + history.size();
                sql("alter table @%s rename %s to %s".formatted(name, ofSecret ? secret : excluded, next));
                secret = ofSecret ? next : secret;
                excluded = ofSecret ? excluded : next;
            }
            default -> {
                sql("alter table @" + name + " disable trigger user");
                write();
                sql("alter table @" + name + " enable trigger user");
            }
        }
    }

    private void swap() {
        if (!name.equals("t")) {
            resume();
            renameTo("t");
        }
        Swap swap = Fuzz.pick(random, List.of(Swap.values()));
        history.add(swap.name());
        swap.run(db, schema, () -> {
            if (random.nextBoolean()) {
                history.add("  sealed");
                api.get("/v1/token").ok();
            }
        });
    }

    private void renameTo(String next) {
        sql("alter table @%s rename to %s".formatted(name, next));
        name = next;
        // Without event triggers, nothing tells of a name that comes and goes between two rounds.
        resume();
    }

    private void resume() {
        call("PUT", table(), null);
        stopped = false;
    }

    private void write() {
        boolean captured = !stopped && random.nextBoolean() && isCapturing();
        int id = writes.size();
        Instant began = now();
        sql("insert into @%s values (%d, 'plain', '%s', '%3$s')".formatted(name, id, MARK));
        writes.add(new Write(id, began, now(), captured));
    }

    /** The status alone could be that of a table that was just swapped out. */
    private boolean isCapturing() {
        history.add("sealed");
        return api.get("/v1/" + table()).json().path("status").asText().equals("capturing")
                && db.number(
                                "select count(*) from pg_trigger where tgrelid = ?::regclass and tgenabled = 'A'",
                                schema + "." + name)
                        == 2
                && api.get("/v1/" + table()).json().path("status").asText().equals("capturing");
    }

    private void checkAnswers() {
        history.add("checked");
        // Without event triggers, a name can be unknown until its new table is noticed.
        await().pollDelay(Duration.ZERO).until(() -> api.get("/v1/" + table()).status() == 200);
        String table = schema + "." + name;
        for (var scope : List.of("table=" + table, "schema=" + schema, "table=" + table + "&op=insert")) {
            var page = api.get("/v1/changes?" + scope).ok();
            writes.forEach(write -> assertThat(isIn(page, write) || isInAGap(page, write))
                    .as("%s is in %s, whose gaps are %s", write, scope, page.get("gaps"))
                    .isTrue());
        }
        for (var call : List.of("changes", "ddl", "sync", "net-changes?partial=true&from=2000-01-01")) {
            assertThat(api.get("/v1/" + call, "schema", schema).ok().toString()).doesNotContain(MARK);
        }
        assertThat(api.get("/v1/rows", "table", table).body()).doesNotContain(MARK);
    }

    /** A swap's copy of the row is no record of the write, so the entry must have the write's actor. */
    private static boolean isIn(JsonNode page, Write write) {
        return page.get("items")
                .valueStream()
                .anyMatch(entry -> entry.at("/key/id").asInt(-1) == write.id()
                        && entry.path("actor").asText().equals("writer"));
    }

    private static boolean isInAGap(JsonNode page, Write write) {
        return page.get("gaps")
                .valueStream()
                .filter(gap -> !write.captured() || gap.get("reason").asText().equals("purged"))
                .anyMatch(gap -> !time(gap.get("from"), Instant.MIN).isAfter(write.ended())
                        && !time(gap.get("to"), Instant.MAX).isBefore(write.began()));
    }

    private static Instant time(JsonNode text, Instant open) {
        return text.isNull() ? open : Instant.parse(text.asText());
    }

    private Instant now() {
        return Instant.parse(db.string(CLOCK));
    }

    private String table() {
        return "tables/" + schema + "." + name;
    }

    /** The service's own repairs can hold the table's lock for a moment. */
    private void call(String method, String path, String body) {
        history.add(method + " " + path + " " + body);
        var answer = await().pollDelay(Duration.ZERO)
                .until(() -> api.send(method, "/v1/" + path, TrackingCase.json(body)), sent -> sent.status() != 503);
        assertThat(answer.status()).as(answer.body()).isIn(200, 204);
    }

    private void sql(String statement) {
        history.add(statement);
        db.execute("select set_config('tidemark.actor', 'writer', true); " + statement.replace("@", schema + "."));
    }
}
