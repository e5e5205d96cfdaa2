package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
    void isVacuumedAfterABurstWithoutAutovacuum() {
        api.track(t);
        String vacuums = "select pg_stat_get_vacuum_count('tidemark.intake'::regclass)";
        long before = db.number(vacuums);
        run("insert into @t select generate_series(1, 10000)");

        await().atMost(Duration.ofMinutes(2)).until(() -> db.number(vacuums) > before);
    }
}
