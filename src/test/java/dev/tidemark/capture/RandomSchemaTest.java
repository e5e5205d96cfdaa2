package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.feed.search.BruteForceSearch;
import dev.tidemark.feed.search.Summariser;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.tracking.AdminRun;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RandomSchemaTest extends CaptureCase {
    @Inject
    Summariser summariser;

    @Test // G1, G2, G4, G5
    void trackingChangesNoOutcomeAndClientsPastStatesAndSearchesAreRight() {
        var runs = new ArrayList<TwinRun.Compared>();
        Fuzz.run(
                12,
                random -> runs.add(
                        TwinRun.check(db, api, random, table -> BruteForceSearch.summarise(summariser, db, table))));

        assertThat(runs.stream().mapToInt(TwinRun.Compared::pastStates).sum()).isGreaterThan(24);
        assertThat(runs.stream().mapToInt(TwinRun.Compared::found).sum()).isGreaterThan(1000);
    }

    @Test // G4, G7
    void noAdminActionLeaksAValueOrHidesAChange() {
        Fuzz.run(5, random -> AdminRun.check(db, db, api, random));
    }
}
