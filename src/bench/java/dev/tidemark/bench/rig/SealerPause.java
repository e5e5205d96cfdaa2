package dev.tidemark.bench.rig;

import dev.tidemark.bench.measure.Timing;
import java.util.concurrent.FutureTask;

/** Builds an unsealed backlog behind the back of a warm, running service, by holding the lock that rounds take. */
public final class SealerPause {
    private SealerPause() {}

    /** Gives the time at which the lock was released. */
    public static long during(Service service, Timing.Action writes) throws Exception {
        try (Session holder = service.connect()) {
            holder.run("begin; lock table tidemark.round_lock in exclusive mode");
            var writer = new FutureTask<Boolean>(() -> {
                writes.run();
                return true;
            });
            new Thread(writer).start();
            while (!writer.isDone()) {
                // The service evicts a holder that falls silent.
                holder.run("select pg_sleep(0.05)");
            }
            writer.get();
            long released = System.nanoTime();
            holder.run("rollback");
            return released;
        }
    }
}
