package dev.tidemark.capture;

import dev.tidemark.testing.Fuzz;
import dev.tidemark.tracking.AdminRun;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RandomSchemaTest extends CaptureCase {
    @Test // G1, G2, G4, G5
    void trackingChangesNoOutcomeAndClientsEqualTheTable() {
        Fuzz.run(12, random -> TwinRun.check(db, api, random));
    }

    @Test // G4, G7
    void noAdminActionLeaksAValueOrHidesAChange() {
        Fuzz.run(5, random -> AdminRun.check(db, db, api, random));
    }
}
