package dev.tidemark.catalog;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Which tables took which others' names. A swap that is undone makes a circle. */
final class Succession {
    private static final BinaryOperator<Predecessor> LATER = BinaryOperator.maxBy(
            Comparator.comparingLong(Predecessor::version).thenComparingInt(Predecessor::position));

    private final Map<Integer, List<Predecessor>> bySuccessor;
    private final Map<Integer, Predecessor> lastByTable;

    Succession(List<Predecessor> links) {
        bySuccessor = links.stream().collect(Collectors.groupingBy(Predecessor::successorId));
        lastByTable = links.stream().collect(Collectors.toMap(Predecessor::tableId, link -> link, LATER));
    }

    /** The tables whose names it took, and theirs in turn, each once. */
    List<Predecessor> before(int tableId) {
        var found = new HashMap<Integer, Predecessor>();
        var waiting = new ArrayDeque<>(List.of(tableId));
        while (!waiting.isEmpty()) {
            for (Predecessor link : bySuccessor.getOrDefault(waiting.remove(), List.of())) {
                if (link.tableId() != tableId) {
                    if (!found.containsKey(link.tableId())) {
                        waiting.add(link.tableId());
                    }
                    found.merge(link.tableId(), link, LATER);
                }
            }
        }
        return List.copyOf(found.values());
    }

    /** The table that took its name, the one that took that one's, and so on. */
    List<Integer> after(int tableId) {
        var found = new LinkedHashSet<Integer>();
        Predecessor link = lastByTable.get(tableId);
        while (link != null && link.successorId() != tableId && found.add(link.successorId())) {
            link = lastByTable.get(link.successorId());
        }
        return List.copyOf(found);
    }
}
