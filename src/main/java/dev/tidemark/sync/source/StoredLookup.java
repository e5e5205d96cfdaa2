package dev.tidemark.sync.source;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.index.IndexReader;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the entries of interest in the database. If the standby fails half-way, a second run goes on from there. */
final class StoredLookup {
    /** Up to this many values are looked up at once, whatever the range holds. */
    private static final int FEW_VALUES = 200;

    private final Sources.Services services;
    private final LogStore log;
    private final Map<Integer, Interest> interests;
    private final Position until;
    private final Predicate<Entry> visitor;
    private Position visited;
    private int entriesBeforeIndex;
    private boolean stopped;

    StoredLookup(
            Sources.Services services,
            Map<Integer, Interest> interests,
            Position after,
            Position until,
            Predicate<Entry> visitor) {
        this.services = services;
        this.interests = interests;
        this.until = until;
        this.visitor = visitor;
        log = services.log();
        visited = after;
    }

    /** Returns whether the visitor took them all. */
    boolean run(Connection connection) throws SQLException {
        var tableIds = interests.entrySet().stream()
                .filter(table -> !table.getValue().admitsNothing())
                .map(Map.Entry::getKey)
                .toList();
        if (tableIds.isEmpty()) {
            return true;
        }
        var topics = interests.values().stream().flatMap(Interest::topics).toList();
        if (topics.isEmpty()) {
            return log.open(connection, LogQuery.of(tableIds, visited, until).inDatabase())
                    .drain(this::visit);
        }
        // Looking up a value costs about as much as reading an entry. A user with many values often finds a page, or
        // the range's end, within that many entries, and would otherwise pay for all the values on every page.
        entriesBeforeIndex =
                topics.stream().mapToInt(topic -> topic.values().size()).sum();
        if (entriesBeforeIndex > FEW_VALUES) {
            var start = LogQuery.of(tableIds, visited, until).inDatabase().expecting(entriesBeforeIndex);
            if (log.open(connection, start).drain(entry -> visit(entry) && --entriesBeforeIndex > 0) || stopped) {
                return !stopped;
            }
        }
        var keys = topics.stream().map(topic -> topic.column().key()).collect(Collectors.toSet());
        var written = tableIds.size() == 1 ? tableIds : log.touched(connection, tableIds, visited, until);
        return written.isEmpty() || lookUp(new IndexReader(log, connection, keys, visited, until), written);
    }

    private boolean lookUp(IndexReader index, List<Integer> tableIds) throws SQLException {
        var valuesByColumn = new HashMap<Long, Set<String>>();
        var wholeTables = new ArrayList<Integer>();
        for (int tableId : tableIds) {
            var cover = interests.getOrDefault(tableId, Interest.everyRow()).cover(topic -> cost(topic, index));
            if (cover.isEmpty()) {
                wholeTables.add(tableId);
            }
            for (var topic : cover.orElse(List.of())) {
                valuesByColumn
                        .computeIfAbsent(topic.column().key(), absent -> new HashSet<>(Set.of(EntryValues.ANY)))
                        .addAll(topic.values().keys());
            }
        }
        if (!valuesByColumn.isEmpty()) {
            services.indexer().countLookup();
        }
        return index.open(valuesByColumn, wholeTables)
                .drain(entry -> !entry.at().isAfter(visited) || visit(entry));
    }

    /** The share of the column's values that the topic has. */
    private static double cost(Interest.Topic topic, IndexReader index) {
        int variety = index.variety(topic.column().key());
        return variety == 0 ? Interest.UNUSABLE : (double) topic.values().size() / variety;
    }

    private boolean visit(Entry entry) {
        visited = entry.at();
        stopped = !visitor.test(entry);
        return !stopped;
    }
}
