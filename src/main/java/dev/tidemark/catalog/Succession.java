package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** Which tables gave up which names, and which took them. A swap that is undone makes a circle. */
final class Succession {
    record FormerName(int tableId, TableName name, long version) {}

    private static final BinaryOperator<Predecessor> LATER = BinaryOperator.maxBy(
            Comparator.comparingLong(Predecessor::version).thenComparingInt(Predecessor::position));

    private final Map<Integer, List<Predecessor>> bySuccessor;
    private final Map<Integer, List<Predecessor>> byTable;
    private final Map<Integer, Predecessor> lastByTable;
    private final Map<Integer, TableName> firstNames;
    private final Map<TableName, List<FormerName>> formerHolders;

    /** @param formerNames oldest first */
    Succession(List<Predecessor> links, List<FormerName> formerNames) {
        formerHolders = formerNames.stream().collect(Collectors.groupingBy(FormerName::name));
        bySuccessor = links.stream().collect(Collectors.groupingBy(Predecessor::successorId));
        firstNames = formerNames.stream()
                .collect(Collectors.toMap(FormerName::tableId, FormerName::name, (first, later) -> first));
        byTable = links.stream()
                .sorted(Comparator.comparingLong(Predecessor::version))
                .collect(Collectors.groupingBy(Predecessor::tableId));
        lastByTable = links.stream().collect(Collectors.toMap(Predecessor::tableId, link -> link, LATER));
    }

    /** The first table that gave this name up after the version. */
    Optional<Integer> firstToLeave(TableName name, long afterVersion) {
        return formerHolders.getOrDefault(name, List.of()).stream()
                .filter(former -> former.version() > afterVersion)
                .map(FormerName::tableId)
                .findFirst();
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

    /** The tables that it replaced under this name, or under one that it had given up by the version, and theirs in turn. */
    Set<Predecessor> before(int tableId, TableName name, long version) {
        var found = new HashSet<Predecessor>();
        addBefore(tableId, name, version, found);
        return found;
    }

    private void addBefore(int tableId, TableName name, long version, Set<Predecessor> found) {
        for (Predecessor link : bySuccessor.getOrDefault(tableId, List.of())) {
            boolean hadTheName = link.name().equals(name)
                    || formerHolders.getOrDefault(link.name(), List.of()).stream()
                            .anyMatch(former -> former.tableId() == tableId && former.version() <= version);
            if (hadTheName && found.add(link)) {
                addBefore(link.tableId(), link.name(), link.version(), found);
            }
        }
    }

    /** The swaps after a version that lead from a table to the one that stands for it now, in order. */
    List<Predecessor> swapsSince(int tableId, long version, IntPredicate isDropped) {
        var swaps = new ArrayList<Predecessor>();
        Optional<Predecessor> next = firstSwap(tableId, version, isDropped);
        while (next.isPresent() && !swaps.contains(next.get())) {
            Predecessor swap = next.get();
            swaps.add(swap);
            // The names that the successor gave up before it had this one do not count.
            next = formerHolders.getOrDefault(swap.name(), List.of()).stream()
                    .filter(former -> former.tableId() == swap.successorId() && former.version() >= swap.version())
                    .findFirst()
                    .flatMap(left -> firstSwap(left.tableId(), left.version() - 1, isDropped));
        }
        return swaps;
    }

    private Optional<Predecessor> firstSwap(int tableId, long afterVersion, IntPredicate isDropped) {
        var later = byTable.getOrDefault(tableId, List.of()).stream()
                .filter(link -> link.version() > afterVersion)
                .toList();
        return later.stream()
                .filter(Predecessor::byCopy)
                .findFirst()
                .or(() -> later.stream().filter(link -> isDropped.test(tableId)).reduce(LATER));
    }

    /** Whether the successor was first tracked under a name that has nothing to do with the one that it took. */
    boolean cameFromElsewhere(Predecessor swap) {
        return !Predecessor.isMadeFrom(firstNames.getOrDefault(swap.successorId(), swap.name()), swap.name());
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
