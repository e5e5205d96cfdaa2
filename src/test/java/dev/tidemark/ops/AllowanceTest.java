package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.ops.Allowance.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    @Test
    void admitsABurstAndThenTheSteadyRate() {
        var allowance = new Allowance(5, 1000, 1, 0);

        assertThat(admittedAt(allowance, 0)).isEqualTo(50);
        assertThat(admittedAt(allowance, SECOND)).isEqualTo(5);
        assertThat(allowance.isUnused(2 * SECOND)).isFalse();
        assertThat(admittedAt(allowance, 3600 * SECOND)).isEqualTo(50);
    }

    @Test
    void countsWhatIsOpenAndExportsAmongIt() {
        var allowance = new Allowance(100, 2, 1, 0);

        assertThat(allowance.enter(true, 0)).isEqualTo(Verdict.ADMITTED);
        assertThat(allowance.enter(true, 0)).isEqualTo(Verdict.TOO_MANY_EXPORTS);
        assertThat(allowance.enter(false, 0)).isEqualTo(Verdict.ADMITTED);
        assertThat(allowance.enter(false, 0)).isEqualTo(Verdict.TOO_MANY_OPEN);
        assertThat(allowance.isUnused(3600 * SECOND)).isFalse();

        allowance.leave(true);
        assertThat(allowance.enter(true, 0)).isEqualTo(Verdict.ADMITTED);
    }

    private static int admittedAt(Allowance allowance, long now) {
        int admitted = 0;
        while (allowance.enter(false, now) == Verdict.ADMITTED) {
            allowance.leave(false);
            admitted++;
        }
        return admitted;
    }
}
