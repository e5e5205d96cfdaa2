package dev.tidemark.sync;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.Membership;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which values a membership, such as one user's projects, has held at which versions. Safe to share. */
final class Timeline {
    private final Membership membership;
    private final Access members;
    private final Map<String, Spans> versionsByValue;
    private final long from;
    private final AtomicLong through;

    /** @param members which rows of the membership table count */
    Timeline(Membership membership, Access members, Map<String, Spans> versionsByValue, long from, long through) {
        this.membership = membership;
        this.members = members;
        this.versionsByValue = Map.copyOf(versionsByValue);
        this.from = from;
        this.through = new AtomicLong(through);
    }

    int tableId() {
        return membership.tableId();
    }

    Access members() {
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
    void extendThrough(long version) {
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

    Spans versionsOf(@Nullable String value) {
        return value == null ? Spans.NONE : versionsByValue.getOrDefault(value, Spans.NONE);
    }

    Set<String> changedWithin(long first, long last) {
        return valuesWhose(versions -> versions.variesWithin(first, last));
    }

    Set<String> valuesAt(long version) {
        return valuesWhose(versions -> versions.contains(version));
    }

    private Set<String> valuesWhose(Predicate<Spans> versions) {
        return versionsByValue.entrySet().stream()
                .filter(value -> versions.test(value.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
