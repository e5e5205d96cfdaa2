package dev.tidemark.subscription;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.problem.ApiException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;

/** Each subscription's lag and state. All replicas report alike, from readings that are at most ten seconds old. */
@Singleton
class SubscriptionMetrics {
    private static final Logger LOG = Logger.getLogger(SubscriptionMetrics.class);

    private final Sealer sealer;
    private final SubscriptionStatuses statuses;
    private final MultiGauge lag;
    private final MultiGauge state;

    SubscriptionMetrics(Sealer sealer, SubscriptionStatuses statuses, MeterRegistry registry) {
        this.sealer = sealer;
        this.statuses = statuses;
        lag = MultiGauge.builder("tidemark.subscription.lag.seconds")
                .description("Age of the oldest entry that a subscription has yet to pass")
                .register(registry);
        state = MultiGauge.builder("tidemark.subscription.state")
                .description("1 for the state that a subscription is in")
                .register(registry);
    }

    @Scheduled(every = "10s", delayed = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void read() {
        try {
            var lags = new ArrayList<MultiGauge.Row<?>>();
            var states = new ArrayList<MultiGauge.Row<?>>();
            for (var status : sealer.latest().map(statuses::all).orElse(List.of())) {
                var name = Tags.of("subscription", status.name());
                lags.add(MultiGauge.Row.of(name, status.lag().seconds()));
                states.add(MultiGauge.Row.of(name.and("state", status.state().label()), 1));
            }
            lag.register(lags, true);
            state.register(states, true);
        } catch (ApiException failure) {
            LOG.debug("The subscriptions' metrics keep their last readings.", failure);
        }
    }
}
