package dev.tidemark.capture.seal;

import dev.tidemark.log.Head;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The requests that would take a {@link Slice} while they wait for a fresh head. */
@Singleton
public class SliceWaiters {
    /** Stands for a request. Its head is pending until the backlog is sealed, and must not hold on to a served slice. */
    static final class Ticket {}

    private final Map<Ticket, CompletableFuture<Optional<Slice>>> waiting = new ConcurrentHashMap<>();

    /** The next slice, or empty if the head is done first. It completes on the sealer's thread. */
    public CompletableFuture<Optional<Slice>> before(CompletableFuture<Head> head) {
        var ticket = new Ticket();
        var slice = new CompletableFuture<Optional<Slice>>();
        waiting.put(ticket, slice);
        var unused = head.whenComplete((reached, failure) -> offer(ticket, Optional.empty()));
        return slice;
    }

    /** Those who wait now. A catalog that is read after this call has every change made before they came. */
    List<Ticket> present() {
        return List.copyOf(waiting.keySet());
    }

    void serve(List<Ticket> present, Slice slice) {
        present.forEach(ticket -> offer(ticket, Optional.of(slice)));
    }

    private void offer(Ticket ticket, Optional<Slice> slice) {
        var waiter = waiting.remove(ticket);
        if (waiter != null) {
            waiter.complete(slice);
        }
    }
}
