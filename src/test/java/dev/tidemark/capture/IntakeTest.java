package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class IntakeTest extends CaptureCase {
    // G1
    @ParameterizedTest
    @ValueSource(ints = {1, 200, 240, 20_000})
    void tellsTheOldRowFromTheNewAtAnySize(int repeats) {
        var reader = api.track(t).readerFromNow();
        String awkward = "\")(1,\\\"";
        String value = awkward.repeat(repeats);
        run("insert into @t values (1, '" + value + "')");
        run("begin; set local tidemark.actor = '" + "é".repeat(2_000) + "'; set local tidemark.context = '[1]';"
                + " update @t set v = v || ')'; commit");

        var update = reader.poll().get(1);
        assertThat(update.at("/before/v").asText()).isEqualTo(value);
        assertThat(update.at("/after/v").asText()).isEqualTo(value + ")");
        assertThat(update.get("actor").asText()).isEqualTo("é".repeat(1_024));
        assertThat(update.get("context")).hasToString("[1]");
    }

    // G1
    @Test
    void sealsEverySizeAroundAPage() {
        var mirror = mirror(t);
        run("insert into @t select size, repeat('(', size) from generate_series(7700, 8200, 4) size");
        run("insert into @t select size, repeat(')', size) from generate_series(3850, 4100, 2) size");
        run("update @t set v = v || '\"'");

        assertThat(mirror.check()).hasSize(4 * 126);
    }

    // G1
    @Test
    void takesARowOfNullsForARow() {
        run("create table @loose (a text, b text)");
        var mirror = mirror(table("loose"));
        run(
                "insert into @loose default values; update @loose set b = ''; update @loose set b = null; delete from @loose");

        assertThat(mirror.checkOps()).containsExactly("insert", "update", "update", "delete");
    }

    // G5
    @Test
    void keepsTheRowOfAWriterWithAHugeContext() {
        var mirror = mirror(t);
        run("begin; select set_config('tidemark.context', repeat('é', 3000000), true);"
                + " insert into @t values (1, 'a'); commit");

        assertThat(mirror.check().get(0).get("context").toString())
                .contains("ééé")
                .hasSizeLessThan(70_000);
    }

    // G5
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {"app":{"sub":"inner"},"email":"hidden","sub":"ann"} |     | ann
                    {"sub":"ann"}                                        | bob | bob
                    {"sub":42}                                           |     | 42
                    {"sub":"\\u00e9\\u0000"}                             |     | é\\u0000
                    {"sub":{"a":"hidden"}}                               |     |
                    ["sub","hidden"]                                     |     |
                    {"sub                                                |     |
                    ``                                                   |     |
                    """)
    void takesTheSubjectOfTheClaimsForAMissingActor(String claims, String actor, String logged) {
        var reader = api.track(t).readerFromNow();
        try (var writer = db.begin()) {
            writer.execute("select set_config('request.jwt.claims', ?, true)", claims);
            writer.execute("select set_config('tidemark.actor', ?, true)", actor == null ? "" : actor);
            writer.insert(t, 1);
            writer.commit();
        }
        var entry = reader.poll().get(0);
        assertThat(entry.path("actor").textValue()).isEqualTo(logged);
        assertThat(entry.toString()).doesNotContain("hidden");
    }

    // G1: one connection writes a large backlog and another reads it.
    @ParameterizedTest
    @ValueSource(strings = {"delete from tidemark.intake", "record_send"})
    void sealsABacklogOnceIfEitherConnectionBreaks(String statement) {
        var reader = api.track(t).readerFromNow();
        String sessions = " from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
                + " and xact_start is not null and ";
        try (var pause = db.begin();
                var obstacle = db.begin()) {
            pause.execute("lock table tidemark.round_lock");
            run("insert into @t select generate_series(1, 10000)");
            obstacle.execute("select from tidemark.intake limit 1 for update");
            pause.rollback();
            await().until(() -> db.number("select count(*)" + sessions + "wait_event = 'transactionid'") == 1);
            await().until(() ->
                    db.number("select count(pg_terminate_backend(pid))" + sessions + "strpos(query, ?) > 0", statement)
                            == 1);
        }
        await().until(() -> db.number("select count(*) from tidemark.intake") == 0);

        assertThat(reader.pollKeys()).hasSize(10_000).doesNotHaveDuplicates();
    }

    // G1
    @Test
    void sealsLargeRowsWithinALargeBacklog() {
        var reader = api.track(t).readerFromNow();
        run("insert into @t select id, repeat('x', case id % 5000 when 0 then 30000 else 1 end)"
                + " from generate_series(1, 12000) id");

        assertThat(reader.poll())
                .hasSize(12_000)
                .filteredOn(entry -> entry.at("/after/v").asText().length() == 30_000)
                .extracting(entry -> entry.at("/key/id").asInt())
                .containsExactly(5_000, 10_000);
    }

    @Test
    void reportsTheLagOfALargeRow() {
        api.track(t);
        try (var pause = db.begin()) {
            pause.execute("lock table tidemark.round_lock");
            run("insert into @t values (1, repeat('x', 30000))");

            await().untilAsserted(() -> assertThat(api.get("/q/metrics").body())
                    .containsPattern("tidemark_sealing_lag_seconds [1-9]\\.\\d+\n"));
        }
    }

    @Test
    void isVacuumedAfterABurstWithoutAutovacuum() {
        api.track(t);
        String vacuums = "select pg_stat_get_vacuum_count('tidemark.intake'::regclass)";
        db.execute("alter table tidemark.intake set (autovacuum_enabled = false)");
        try {
            long before = db.number(vacuums);
            run("insert into @t select generate_series(1, 10000)");

            await().atMost(Duration.ofMinutes(2)).until(() -> db.number(vacuums) > before);
        } finally {
            db.execute("alter table tidemark.intake reset (autovacuum_enabled)");
        }
    }
}
