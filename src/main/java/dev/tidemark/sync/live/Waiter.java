package dev.tidemark.sync.live;

import dev.tidemark.log.Head;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.membership.Timeline;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client that has caught up and waits for the next commit that concerns it. */
final class Waiter {
    final CompletableFuture<@Nullable Void> woken = new CompletableFuture<>();
    /** The commit that the client holds. */
    final long version;

    final Head head;

    final Map<Integer, TableVisibility> visibilityByTable;

    private long quietThrough;
    private boolean listening;

    Waiter(Head head, long version, Map<Integer, TableVisibility> visibilityByTable) {
        this.version = version;
        this.visibilityByTable = visibilityByTable;
        this.head = head;
        quietThrough = version;
    }

    /** Nothing up to this version concerns the client, so its next pull need not look at those entries. */
    synchronized long quietThrough() {
        return quietThrough;
    }

    /** From here on, every entry is checked against this waiter. */
    synchronized void startListening() {
        listening = !woken.isDone();
    }

    /** @param checkedThrough if the waiter was listening, no entry up to this version concerned it */
    synchronized void stopListening(long checkedThrough) {
        if (listening && checkedThrough > version) {
            quietThrough = checkedThrough;
            visibilityByTable.values().forEach(visibility -> extend(visibility.timelines()));
        }
        listening = false;
    }

    private void extend(Collection<Timeline> timelines) {
        for (var timeline : timelines) {
            timeline.extendThrough(quietThrough);
            extend(timeline.members().timelines());
        }
    }
}
