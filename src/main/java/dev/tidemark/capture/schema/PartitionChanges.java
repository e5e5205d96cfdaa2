package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Member;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Compares the partitions of two definitions, and the triggers on them and on the table. */
record PartitionChanges(Definition older, Definition newer) {
    List<Member> added() {
        return onlyIn(newer, older);
    }

    List<Member> removed() {
        return onlyIn(older, newer);
    }

    /** Whether rows may have come or gone with a partition, or by a TRUNCATE of one that had no trigger for it yet. */
    boolean movedRows() {
        return added().stream().anyMatch(member -> !member.empty())
                || removed().stream().anyMatch(member -> !member.empty())
                || anyKept((was, now) -> was.unguarded() && !was.empty() && was.storage() != now.storage());
    }

    /** True even if the triggers are as they were, since writes may have passed while they were not. */
    boolean triggersTouched() {
        return anyKept((was, now) -> was.unguarded()
                ? !List.of(now.triggers().split(",", -1)).contains(was.triggers())
                : !was.triggers().equals(now.triggers()));
    }

    private boolean anyKept(BiPredicate<Member, Member> differs) {
        return older.isComparableWith(newer)
                && older.members().entrySet().stream().anyMatch(was -> {
                    Member now = newer.members().get(was.getKey());
                    return now != null && differs.test(was.getValue(), now);
                });
    }

    private static List<Member> onlyIn(Definition one, Definition other) {
        if (!one.partitioned() || one.members().isEmpty() || other.members().isEmpty()) {
            return List.of();
        }
        // A restore gives partitions new OIDs and keeps their names.
        var otherNames = other.members().values().stream().map(Member::name).collect(Collectors.toSet());
        return one.members().entrySet().stream()
                .filter(member -> !member.getKey().equals(Long.toString(one.relation())))
                .filter(member -> one.clusterIdentity().equals(other.clusterIdentity())
                        ? !other.members().containsKey(member.getKey())
                        : !otherNames.contains(member.getValue().name()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
