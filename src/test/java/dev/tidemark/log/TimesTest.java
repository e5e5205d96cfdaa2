package dev.tidemark.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.testing.Fuzz;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimesTest {
    private static final Instant NOW = Instant.parse("2027-01-02T12:00:00Z");

    @Test
    void readsATimeAsPeopleWriteIt() {
        assertThat(Stream.of(
                                "2027-01-02T00:00:00Z",
                                "2027-01-02",
                                " 2027-01-02t00:00z ",
                                "2027-01-02T01:00:00+01:00",
                                "2027-01-02T01:00:00 01:00",
                                "2027-01-02 05:30:00.000 +0530",
                                "2027-01-01 19:00:00-05",
                                "2027-01-02 00:00:00 UTC",
                                "-PT12H",
                                "-p0dt11h60m")
                        .map(text -> Times.parse("from", text, NOW)))
                .containsOnly(Instant.parse("2027-01-02T00:00:00Z"));
        assertThat(Times.parse("from", "-P1M", NOW)).isEqualTo("2026-12-02T12:00:00Z");
    }

    @Test
    void refusesWhatItWouldHaveToGuess() {
        for (String text :
                List.of("2027-01-02 09:30", "01/02/2027", "2027-02-30", "PT2H", "-P", "-P9999999Y", "1700000000")) {
            assertThatThrownBy(() -> Times.parse("from", text, NOW))
                    .isInstanceOf(ApiException.class)
                    .hasMessageContaining(text);
        }
    }

    @Test
    void anyTextGivesATimeOrAProblem() {
        var pieces = List.of("9", "99999999999", "-", "+", " ", "T", "Z", ":", ".", ",", "P", "Y", "H", "٣");
        Fuzz.run(3000, random -> {
            String text =
                    Fuzz.mutate(random, Fuzz.pick(random, List.of("2027-01-02T01:00:00.5+01:00", "-P1Y2DT3H")), pieces);
            try {
                assertThat(Times.parse("from", text, NOW)).isBefore("+10000-01-01T00:00:00Z");
            } catch (ApiException refusal) {
                assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_REQUEST);
            }
        });
    }
}
