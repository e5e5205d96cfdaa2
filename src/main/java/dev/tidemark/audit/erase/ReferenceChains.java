package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Table;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.related.ForeignKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Chooses the foreign keys that an erasure follows. Following all would take other people's values for good: a person
 * founded a team, which has projects, which have everybody's orders. So it follows the shortest chains to the tables that
 * the request lists, and the keys among those tables. None leads back into the first table or from a table to itself.
 */
final class ReferenceChains {
    private ReferenceChains() {}

    /** Refuses a listed table that no chain reaches, since that must not pass for a table without related rows. */
    static List<ForeignKey> choose(List<ForeignKey> all, Table start, Collection<Table> listed) {
        var keys = all.stream()
                .filter(key -> !key.refersToOwnTable() && key.child().id() != start.id())
                .toList();
        var depths = new HashMap<>(Map.of(start.id(), 0));
        var shortest = new ArrayList<ForeignKey>();
        for (int depth = 1; depths.containsValue(depth - 1); depth++) {
            for (var key : keys) {
                if (depths.getOrDefault(key.parent().id(), -1) == depth - 1
                        && depths.merge(key.child().id(), depth, Math::min) == depth) {
                    shortest.add(0, key);
                }
            }
        }
        for (var table : listed) {
            if (table.id() == start.id() ? ownKeys(all, start).isEmpty() : !depths.containsKey(table.id())) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "No foreign keys lead from " + table.name() + " to " + start.name()
                                + " through tracked tables.",
                        "Nothing was erased. Name that table's rows with keys, in an erasure of their own.");
            }
        }
        var named = listed.stream().map(Table::id).collect(Collectors.toSet());
        var needed = new HashSet<>(named);
        var chosen = new LinkedHashSet<ForeignKey>();
        // The deepest come first, so a chain is followed back from its end.
        for (var key : shortest) {
            if (needed.contains(key.child().id())) {
                needed.add(key.parent().id());
                chosen.add(key);
            }
        }
        keys.stream()
                .filter(key -> named.contains(key.parent().id())
                        && named.contains(key.child().id()))
                .forEach(chosen::add);
        return List.copyOf(chosen);
    }

    /** Those by which the table refers to itself. */
    static List<ForeignKey> ownKeys(List<ForeignKey> all, Table table) {
        return all.stream()
                .filter(key -> key.refersToOwnTable() && key.child().id() == table.id())
                .toList();
    }
}
