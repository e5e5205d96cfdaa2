package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Fuzz;
import dev.tidemark.tracking.AdminRun;
import io.quarkus.test.junit.QuarkusTest;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RandomSchemaTest extends CaptureCase {
    @Test // G1, G2, G4, G5
    void trackingChangesNoOutcomeAndClientsAndPastStatesEqualTheTable() {
        var pastStates = new AtomicInteger();
        Fuzz.run(12, random -> pastStates.addAndGet(TwinRun.check(db, api, random)));
        assertThat(pastStates).hasValueGreaterThan(24);
    }

    @Test // G4, G7
    void noAdminActionLeaksAValueOrHidesAChange() {
        Fuzz.run(5, random -> AdminRun.check(db, db, api, random));
    }
}
