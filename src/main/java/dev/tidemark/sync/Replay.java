package dev.tidemark.sync;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the entries between a client's position and its target into items, as far as the page has room. */
final class Replay {
    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final View view;
    private final Position target;
    private final Map<Integer, Access> accessByTable;
    private final Set<Integer> unreliable = new HashSet<>();
    private Position reached;

    Replay(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        view = pull.view();
        accessByTable = pull.accessByTable();
        target = Position.endOf(progress.target);
        reached = progress.position;
    }

    /** Returns whether the target was reached. */
    boolean run() {
        Collection<Touch> touches = collect(page.room());
        while (!readCurrentRows(touches)) {
            touches = collect(touches.size() / 2);
        }
        if (!unreliable.isEmpty()) {
            return true;
        }
        touches.forEach(this::send);
        progress.position = reached;
        return reached.equals(target);
    }

    private Collection<Touch> collect(int room) {
        var touches = new Touches(progress.position, progress.settled, room, page.roomInBytes());
        reached = progress.position;
        boolean whole = sources.entries(List.copyOf(accessByTable.keySet()), progress.position, target, entry -> {
            if (entry.op().changesOneRow()
                    && !touches.add(entry, view.table(entry.tableId()), access(entry.tableId()))) {
                return false;
            }
            reached = entry.at();
            return !sources.isOverdue();
        });
        reached = whole ? target : reached;
        var split = new SplitTransactions(sources, accessByTable, touches.all());
        split.finish(reached, page.roomInBytes());
        split.resume(progress.position, progress.settled);
        withholdWhatIsHiddenNow(touches.all());
        settleDoubts(touches.all());
        return touches.all();
    }

    /**
     * An upsert needs access now as well. The entry or membership that took access away lies ahead and will send the
     * delete, but until then the client is at no commit.
     */
    private void withholdWhatIsHiddenNow(Collection<Touch> touches) {
        long head = sources.head().version();
        var guarded = touches.stream()
                .filter(touch -> touch.isUpsert() && touch.table.isFiltered())
                .collect(toMap(touch -> touch.rowId, touch -> touch, (one, other) -> other));
        var latest = new HashMap<Touch, Spans>();
        sources.lastEntries(
                List.copyOf(accessByTable.keySet()), List.copyOf(guarded.keySet()), reached, sources.end(), entry -> {
                    var touch = guarded.get(entry.rowId());
                    latest.put(touch, lastVisible(entry));
                    return true;
                });
        if (touches.removeIf(touch ->
                touch.isUpsert() && !latest.getOrDefault(touch, touch.visible).contains(head))) {
            progress.reachAtLeast(head);
        }
    }

    /** A deleted row counts as what it last was. Otherwise short-lived rows would keep a slow client from its target. */
    private Spans lastVisible(Entry entry) {
        var access = access(entry.tableId());
        if (!access.canJudge(entry)) {
            return Spans.NONE;
        }
        return entry.op() == Op.DELETE ? access.versionsBefore(entry) : access.versionsAfter(entry);
    }

    private void settleDoubts(Collection<Touch> touches) {
        var settled = Position.endOf(progress.settled);
        for (var touch : touches) {
            for (var doubt : touch.doubts) {
                if (!touch.had && !touch.isUpsert()) {
                    long written = sources.lastWrites(
                                    touch.table.id(),
                                    List.of(touch.rowId),
                                    settled,
                                    Sources.justBefore(doubt.replacedAt()))
                            .getOrDefault(touch.rowId, settled)
                            .version();
                    long lastHeld = Math.max(written, doubt.replacedAt().version() - 1);
                    touch.had = doubt.visible().containsAny(written, lastHeld);
                }
            }
        }
    }

    /** Fills in the rows that the log lacks. Returns false if they are too large for one page. */
    private boolean readCurrentRows(Collection<Touch> touches) {
        var lacking = touches.stream()
                .filter(touch -> touch.isUpsert() && touch.row == null)
                .collect(groupingBy(touch -> touch.table.id(), toMap(Replay::keyOf, touch -> touch)));
        if (lacking.isEmpty()) {
            return true;
        }
        long room = page.roomInBytes();
        for (var ofTable : lacking.entrySet()) {
            var keys = ofTable.getValue().keySet().stream().map(RowKey::key).toList();
            var read = sources.liveRows().withKeys(view.table(ofTable.getKey()).visibleRows(), keys, room);
            if (touches.size() > 1 && (read.more() || room <= 0)) {
                return false;
            }
            for (var live : read.rows()) {
                var touch = ofTable.getValue().get(new RowKey(ofTable.getKey(), live.key()));
                if (touch != null) {
                    touch.row = live.row();
                    room -= live.row().length;
                }
            }
        }
        recheck(lacking.keySet());
        return true;
    }

    private void recheck(Set<Integer> tablesRead) {
        var altered = pull.refresh();
        for (int tableId : tablesRead) {
            if (view.table(tableId).sourceIds().anyMatch(altered::contains) || !progress.follows(tableId)) {
                unreliable.add(tableId);
            } else if (view.table(tableId).shape().capture() == CaptureMode.ROWS) {
                // A table of keys has no past rows, and under steady writes would never let its client arrive.
                progress.reachAtLeast(sources.head().version());
            }
        }
    }

    private void send(Touch touch) {
        if (!progress.follows(touch.table.id())) {
            return;
        }
        if (touch.row != null) {
            page.upsert(touch.table.shape(), touch.key, touch.row);
        } else if (touch.had) {
            page.delete(touch.table.shape(), touch.key);
        }
    }

    private Access access(int tableId) {
        return Objects.requireNonNull(accessByTable.get(tableId));
    }

    private static RowKey keyOf(Touch touch) {
        return new RowKey(touch.table.id(), touch.key);
    }
}
