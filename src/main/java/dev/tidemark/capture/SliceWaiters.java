package dev.tidemark.capture;

import dev.tidemark.log.Head;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The requests that would take a {@link Slice} while they wait for a fresh head. */
@Singleton
public class SliceWaiters {
    private final Set<CompletableFuture<Optional<Slice>>> waiting = ConcurrentHashMap.newKeySet();

    /** The next slice, or empty if the head is done first. It completes on the sealer's thread. */
    public CompletableFuture<Optional<Slice>> before(CompletableFuture<Head> head) {
        var slice = new CompletableFuture<Optional<Slice>>();
        waiting.add(slice);
        var unused = head.whenComplete((reached, failure) -> offer(slice, Optional.empty()));
        return slice;
    }

    /** Those who wait now. A catalog that is read after this call has every change made before they came. */
    List<CompletableFuture<Optional<Slice>>> present() {
        return List.copyOf(waiting);
    }

    void serve(List<CompletableFuture<Optional<Slice>>> present, Slice slice) {
        present.forEach(waiter -> offer(waiter, Optional.of(slice)));
    }

    @SuppressWarnings("CollectionUndefinedEquality") // By identity.
    private void offer(CompletableFuture<Optional<Slice>> waiter, Optional<Slice> slice) {
        waiting.remove(waiter);
        waiter.complete(slice);
    }
}
