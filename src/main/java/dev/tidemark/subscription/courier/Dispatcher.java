package dev.tidemark.subscription.courier;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.subscription.courier.LeaseStore.Lease;
import dev.tidemark.subscription.state.Roster;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Courier} running for each subscription that this replica holds, and replaces any that has ended. */
@Singleton
public class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);

    private final Sealer sealer;
    private final Roster roster;
    private final LeaseStore leases;
    private final CourierTools tools;
    private final Map<UUID, Courier> couriers = new HashMap<>();
    private Sealer.@Nullable Watch awake;
    private boolean stopping;

    Dispatcher(Sealer sealer, Roster roster, LeaseStore leases, CourierTools tools) {
        this.sealer = sealer;
        this.roster = roster;
        this.leases = leases;
        this.tools = tools;
    }

    /** Runs no statement while no subscription has a webhook or a broker. */
    @Scheduled(every = "2s", delayed = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void dispatchOnSchedule() {
        sealer.latest().ifPresent(this::dispatch);
    }

    /** Blocks. Call it after a change, so that this replica need not wait for the schedule. */
    public synchronized void dispatch(Head head) {
        if (stopping) {
            return;
        }
        try {
            boolean any = roster.anyPushed(head);
            stayAwake(any);
            serve(head, any ? leases.renew() : List.of());
        } catch (ApiException failure) {
            LOG.log(
                    failure.code().retryable() ? Logger.Level.DEBUG : Logger.Level.WARN,
                    "Subscriptions were not dispatched.",
                    failure);
        }
    }

    /** Lets another replica take over at once. */
    synchronized void stop(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
        couriers.values().forEach(Courier::stop);
        if (!couriers.isEmpty() && awaitEnd(couriers.values())) {
            try {
                leases.release();
            } catch (DatabaseException unreachable) {
                LOG.debug("The leases will run out by themselves.", unreachable);
            }
        }
    }

    private void serve(Head head, List<Lease> held) {
        var byId = held.stream().collect(Collectors.toMap(Lease::id, lease -> lease));
        var outdated = new ArrayList<Courier>();
        couriers.forEach((id, courier) -> {
            if (!courier.extend(byId.get(id)) && courier.stop()) {
                outdated.add(courier);
            }
        });
        awaitEnd(outdated);
        // A successor starts only once its predecessor has ended, or two pages could be on their way at once.
        couriers.values().removeIf(courier -> courier.ended().isDone());
        for (Lease lease : held) {
            couriers.computeIfAbsent(lease.id(), id -> Courier.start(tools, roster.require(head, lease.name()), lease));
        }
        tools.memory().shareAmong(couriers.size());
    }

    private static boolean awaitEnd(Collection<Courier> stopped) {
        return CompletableFuture.allOf(stopped.stream().map(Courier::ended).toArray(CompletableFuture[]::new))
                .thenApply(all -> true)
                .completeOnTimeout(false, Courier.GRACE.plusSeconds(1).toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** A replica that fell asleep could not take over. */
    private void stayAwake(boolean needed) {
        if (needed && awake == null) {
            awake = sealer.watch(head -> {});
        } else if (!needed && awake != null) {
            awake.close();
            awake = null;
        }
    }
}
