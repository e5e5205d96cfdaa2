package dev.tidemark.sync.membership;

import dev.tidemark.log.Entry;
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
        return entry.erased() != null
                || !entry.op().changesOneRow()
                || !members.versionsBefore(entry).isEmpty()
                || !members.versionsAfter(entry).isEmpty();
    }

    Set<String> values() {
        return versionsByValue.keySet();
    }

    NumberSet versionsOf(@Nullable String value) {
        return value == null ? NumberSet.NONE : versionsByValue.getOrDefault(value, NumberSet.NONE);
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
