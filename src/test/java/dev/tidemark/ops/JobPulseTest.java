package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestApi;
import io.quarkus.scheduler.Scheduler;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
class JobPulseTest {
    @Inject
    TestApi api;

    @Inject
    JobPulse pulse;

    @Inject
    Scheduler scheduler;

    @Test
    void livenessFollowsAPulseThatOnlyTheSchedulerKeepsUp() {
        var unscheduled = new JobPulse(scheduler);

        await().until(() -> unscheduled.silentFor().compareTo(pulse.silentFor()) > 0);

        assertThat(api.get("/q/health/live").ok().findValuesAsText("name")).contains("background jobs");
    }
}
