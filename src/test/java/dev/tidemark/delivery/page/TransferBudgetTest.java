package dev.tidemark.delivery.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tidemark.problem.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransferBudgetTest {
    private final List<String> cutOff = new ArrayList<>();
    private long seconds;
    private final TransferBudget budget = new TransferBudget(
            "uploads",
            12 << 20,
            Duration.ofSeconds(60),
            () -> Duration.ofSeconds(seconds).toNanos());

    @Test
    void aCallerMayFillItUntilAnotherNeedsRoom() {
        for (int i = 1; i <= 4; i++) {
            reserve("ann", i, 3);
        }
        assertRefused("ann", 1, 429);

        reserve("bob", 1, 2);
        assertThat(cutOff).containsExactly("ann 4: 429");
    }

    @Test
    void equalsKeepTheirRoomWhileTheyMove() {
        var ann = reserve("ann", 1, 6);
        reserve("bob", 1, 6);
        assertRefused("cy", 6, 503);

        seconds = 3;
        ann.moved(1 << 20);
        reserve("cy", 1, 6);
        assertThat(cutOff).containsExactly("bob 1: 503");
    }

    @Test
    void aTrickleTimesOut() {
        var trickle = reserve("ann", 1, 1);
        var steady = reserve("bob", 1, 1);
        reserve("cy", 1, 1).arrived();

        for (; seconds < 100; seconds++) {
            trickle.moved(1);
            steady.moved(1000);
            budget.cutOffTimedOut();
        }
        assertThat(cutOff).containsExactly("ann 1: 503");
    }

    @Test
    void oneOfAnySizeFitsBesideSmallOnes() {
        reserve("ann", 1, 2);
        var huge = reserve("bob", 1, 100);
        assertRefused("cy", 100, 503);

        huge.close();
        reserve("cy", 1, 100);
        assertThat(cutOff).isEmpty();
    }

    private TransferBudget.Transfer reserve(String caller, int number, int megabytes) {
        var transfer = budget.open(
                caller,
                reason ->
                        cutOff.add(caller + " " + number + ": " + reason.code().status()));
        transfer.reserve((long) megabytes << 20);
        return transfer;
    }

    private void assertRefused(String caller, int megabytes, int status) {
        assertThatExceptionOfType(ApiException.class)
                .isThrownBy(() -> reserve(caller, 0, megabytes))
                .satisfies(refusal -> assertThat(refusal.code().status()).isEqualTo(status));
    }
}
