package dev.tidemark.ops;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Bounds the bodies that are being handled, which take far more memory than their bytes. One that does not fit waits,
 * and those that fit pass it. A caller gets a quarter of the room, or one body of any size.
 */
final class BodyTurns {
    /** @param start runs on any thread, and must not block */
    record Turn(String caller, long bytes, Runnable start) {}

    private final long capacity;
    private final Set<Turn> waiting = new LinkedHashSet<>();
    private final Map<String, Long> bytesByCaller = new HashMap<>();
    private long used;

    BodyTurns(long capacity) {
        this.capacity = capacity;
    }

    /** Returns true if the turn begins at once. Otherwise its {@code start} is run when it does. */
    synchronized boolean enter(Turn turn) {
        boolean begun = tryBegin(turn);
        if (!begun) {
            waiting.add(turn);
        }
        return begun;
    }

    /** Call it once for each turn that has entered, whether or not it has begun. */
    synchronized void leave(Turn turn) {
        if (waiting.remove(turn)) {
            return;
        }
        count(turn.caller(), -turn.bytes());
        for (var queue = waiting.iterator(); queue.hasNext(); ) {
            var next = queue.next();
            if (tryBegin(next)) {
                queue.remove();
                next.start().run();
            }
        }
    }

    private boolean tryBegin(Turn turn) {
        long own = bytesByCaller.getOrDefault(turn.caller(), 0L);
        boolean withinShare = own == 0 || turn.bytes() == 0 || own + turn.bytes() <= capacity / 4;
        boolean fits = withinShare && used + turn.bytes() <= capacity;
        if (fits) {
            count(turn.caller(), turn.bytes());
        }
        return fits;
    }

    private void count(String caller, long change) {
        used += change;
        bytesByCaller.merge(caller, change, Long::sum);
        bytesByCaller.remove(caller, 0L);
    }
}
