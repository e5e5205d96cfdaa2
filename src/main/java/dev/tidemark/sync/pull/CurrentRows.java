package dev.tidemark.sync.pull;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes from the tables the rows that the log lacks: erased ones, and those of tables that capture only keys. */
final class CurrentRows {
    private record Found(LiveRead read, Map<DueItem, LiveRow> rows) {}

    private final Pull pull;
    private final Sources sources;

    private final View view;
    private final Map<Integer, Found> byTable = new HashMap<>();

    CurrentRows(Pull pull) {
        this.pull = pull;
        sources = pull.sources;
        view = pull.view();
    }

    /** Returns false if the rows are too large for the room. */
    boolean read(List<DueItem> due, long roomInBytes) {
        var lacking = due.stream()
                .filter(item -> item.isUpsert() && item.row == null)
                .collect(groupingBy(item -> item.table.id(), toMap(item -> item.key, item -> item)));
        byTable.clear();
        long room = roomInBytes;
        for (var ofTable : lacking.entrySet()) {
            var found = new Found(new LiveRead(pull, view.table(ofTable.getKey())), new HashMap<>());
            byTable.put(ofTable.getKey(), found);
            var keys = ofTable.getValue().keySet().stream().map(ItemKey::key).toList();
            var read = sources.liveRows().withKeys(found.read().query().markingTooLarge(), keys, room);
            if (due.size() > 1 && (read.more() || room <= 0)) {
                return false;
            }
            for (var live : read.rows()) {
                var item = ofTable.getValue().get(new ItemKey(ofTable.getKey(), live.key()));
                if (item != null) {
                    found.rows().put(item, live);
                    room -= live.row().length;
                }
            }
        }
        return true;
    }

    /** Gives the items their rows. Returns false if DDL overtook the read. */
    boolean fillIn() {
        if (byTable.isEmpty()) {
            return true;
        }
        var stillHolds = pull.refresh();
        for (var ofTable : byTable.entrySet()) {
            var table = view.table(ofTable.getKey());
            if (!stillHolds.test(table)) {
                return false;
            }
            if (table.shape().capture() == CaptureMode.ROWS) {
                // A table of keys has no past rows, and under steady writes would never let its client arrive.
                pull.progress.arriveNoSoonerThan(sources.head().version());
            }
            var rowToSend = ofTable.getValue().read().rowToSend();
            ofTable.getValue().rows().forEach((item, live) -> {
                item.row = rowToSend.apply(live);
                item.tooLarge = live.tooLarge();
            });
        }
        return true;
    }
}
