package dev.tidemark.sync.live;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.membership.Timeline;
import dev.tidemark.sync.source.Interest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client that has caught up and waits for the next commit that concerns it. */
final class Waiter {
    final CompletableFuture<@Nullable Void> woken = new CompletableFuture<>();
    /** The commit that the client holds. */
    final long version;

    final Head head;

    /** By table, for those that it gets and those that its memberships come from. */
    final Map<Integer, Interest> interests = new HashMap<>();

    private final List<Timeline> timelines = new ArrayList<>();

    private long quietThrough;
    private boolean listening;

    Waiter(Head head, long version, Map<Integer, TableVisibility> visibilityByTable) {
        this.version = version;
        this.head = head;
        quietThrough = version;
        visibilityByTable.forEach(
                (tableId, visibility) -> collect(tableId, visibility.interest(tableId), visibility.timelines()));
    }

    /** Nothing up to this version concerns the client, so its next pull need not look at those entries. */
    synchronized long quietThrough() {
        return quietThrough;
    }

    boolean isConcernedBy(Entry entry) {
        return !entry.op().changesOneRow()
                || interests.getOrDefault(entry.tableId(), Interest.noRow()).includes(entry);
    }

    /** From here on, every entry is checked against this waiter. */
    synchronized void startListening() {
        listening = !woken.isDone();
    }

    /** @param checkedThrough if the waiter was listening, no entry up to this version concerned it */
    synchronized void stopListening(long checkedThrough) {
        if (listening && checkedThrough > version) {
            quietThrough = checkedThrough;
            timelines.forEach(timeline -> timeline.extendThrough(checkedThrough));
        }
        listening = false;
    }

    private void collect(int tableId, Interest interest, Collection<Timeline> memberships) {
        interests.merge(tableId, interest, (one, other) -> new Interest.Either(List.of(one, other)));
        for (var timeline : memberships) {
            timelines.add(timeline);
            var members = timeline.members();
            collect(timeline.tableId(), members.interest(timeline.tableId()), members.timelines());
        }
    }
}
