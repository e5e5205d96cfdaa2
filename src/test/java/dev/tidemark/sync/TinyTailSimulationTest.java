package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Inject;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The same simulations, with entries from the index of values, which is being built in small blocks meanwhile. */
@QuarkusTest
@Typed(TinyTailSimulationTest.class) // Or Quarkus would find two beans for its parent.
class TinyTailSimulationTest extends SimulationTest {
    @Inject
    TinyTail tail;

    private ScheduledExecutorService builder;
    private Future<?> building;
    private double lookupsBefore;

    @BeforeEach
    void shrinkTail() {
        tail.shrink();
        tail.indexAll();
        lookupsBefore = tail.lookups();
        builder = Executors.newSingleThreadScheduledExecutor();
        building = builder.scheduleWithFixedDelay(tail::indexAll, 0, 100, TimeUnit.MILLISECONDS);
    }

    @AfterEach
    void restoreTail() throws InterruptedException {
        tail.restore();
        boolean failed = building.isDone();
        builder.shutdown();
        assertThat(builder.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(failed).as("building the index failed").isFalse();
        assertThat(tail.lookups()).isGreaterThan(lookupsBefore);
    }
}
