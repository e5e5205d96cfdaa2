package dev.tidemark.sync.membership;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.rules.condition.Membership;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which values a membership, such as one user's projects, has held at which versions. Safe to share. */
public final class Timeline {
    private final Membership membership;
    private final Visibility members;
    private final Map<String, NumberSet> versionsByValue;
    private final long from;
    private final AtomicLong through;

    /** @param members which rows of the membership table count */
    Timeline(
            Membership membership,
            Visibility members,
            Map<String, NumberSet> versionsByValue,
            long from,
            long through) {
        this.membership = membership;
        this.members = members;
        this.versionsByValue = Map.copyOf(versionsByValue);
        this.from = from;
        this.through = new AtomicLong(through);
    }

    /** Whether the membership depends on this column of its table. */
    public static boolean reads(Membership membership, int columnId) {
        return membership.column().id() == columnId
                || membership.where().columnIds().anyMatch(id -> id == columnId);
    }

    public int tableId() {
        return membership.tableId();
    }

    public Visibility members() {
        return members;
    }

    /** The newest version for which this is known to be right. */
    long through() {
        return through.get();
    }

    boolean covers(long version) {
        return from <= version && version <= through();
    }

    /** For a caller that has seen every entry up to the version, and none that {@link #isOutdatedBy} this. */
    public void extendThrough(long version) {
        through.accumulateAndGet(version, Math::max);
    }

    boolean isOutdatedBy(Entry entry) {
        if (entry.erased() != null || !entry.op().changesOneRow()) {
            return true;
        }
        boolean counts =
                !members.versionsOf(entry.shape(), Visibility.rowBefore(entry)).isEmpty()
                        || !members.versionsOf(entry.shape(), Visibility.rowAfter(entry))
                                .isEmpty();
        return counts
                && (entry.op() != Op.UPDATE || entry.changedColumnIds().stream().anyMatch(id -> reads(membership, id)));
    }

    Set<String> values() {
        return versionsByValue.keySet();
    }

    NumberSet versionsOf(@Nullable String value) {
        return value == null ? NumberSet.NONE : versionsByValue.getOrDefault(value, NumberSet.NONE);
    }

    /** The values that it has held at every known version. */
    Set<String> lastingValues() {
        return valuesWhose(versions -> versions.contains(from) && !versions.variesWithin(from, Long.MAX_VALUE));
    }

    Set<String> changedWithin(long first, long last) {
        return valuesWhose(versions -> versions.variesWithin(first, last));
    }

    Set<String> valuesAt(long version) {
        return valuesWhose(versions -> versions.contains(version));
    }

    private Set<String> valuesWhose(Predicate<NumberSet> versions) {
        return versionsByValue.entrySet().stream()
                .filter(value -> versions.test(value.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
