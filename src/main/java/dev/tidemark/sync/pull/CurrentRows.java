package dev.tidemark.sync.pull;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes from the tables the rows that the log lacks: erased ones, and those of tables that capture only keys. */
final class CurrentRows {
    private record Found(LiveRead read, Map<DueItem, LiveRow> rows) {}

    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final View view;
    private final Map<Integer, Found> byTable = new HashMap<>();

    CurrentRows(Pull pull, Sources sources, Progress progress) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        view = pull.view();
    }

    /** Returns false if the rows are too large for the room. */
    boolean read(List<DueItem> due, long roomInBytes) {
        var lacking = due.stream()
                .filter(difference -> difference.isUpsert() && difference.row == null)
                .collect(groupingBy(
                        difference -> difference.table.id(),
                        toMap(difference -> difference.key, difference -> difference)));
        byTable.clear();
        long room = roomInBytes;
        for (var ofTable : lacking.entrySet()) {
            var found = new Found(new LiveRead(sources, view.table(ofTable.getKey()), progress.base), new HashMap<>());
            byTable.put(ofTable.getKey(), found);
            var keys = ofTable.getValue().keySet().stream().map(ItemKey::key).toList();
            var read = sources.liveRows().withKeys(found.read().query(), keys, room);
            if (due.size() > 1 && (read.more() || room <= 0)) {
                return false;
            }
            for (var live : read.rows()) {
                var difference = ofTable.getValue().get(new ItemKey(ofTable.getKey(), live.key()));
                if (difference != null) {
                    found.rows().put(difference, live);
                    room -= live.row().length;
                }
            }
        }
        return true;
    }

    /** Gives the differences their rows. Returns false if DDL overtook the read. */
    boolean fillIn() {
        if (byTable.isEmpty()) {
            return true;
        }
        var altered = pull.refresh();
        for (var ofTable : byTable.entrySet()) {
            var table = view.table(ofTable.getKey());
            if (table.sourceIds().anyMatch(altered::contains) || !progress.follows(table.id())) {
                return false;
            }
            if (table.shape().capture() == CaptureMode.ROWS) {
                // A table of keys has no past rows, and under steady writes would never let its client arrive.
                progress.arriveNoSoonerThan(sources.head().version());
            }
            var rowToSend = ofTable.getValue().read().rowToSend();
            ofTable.getValue().rows().forEach((difference, live) -> difference.row = rowToSend.apply(live));
        }
        return true;
    }
}
