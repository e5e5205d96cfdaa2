package dev.tidemark.retention;

import dev.tidemark.catalog.Retention;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** The expired entries that stay for now, because a reader has yet to get them. Readers observe it as an event. */
public final class Reprieve {
    private record Reader(IntPredicate tables, Instant unreadFrom, Retention maxLag) {
        Instant limit(Instant cutoff) {
            Instant atMost = maxLag.cutoff(cutoff).orElse(Instant.MIN);
            return unreadFrom.isAfter(atMost) ? unreadFrom : atMost;
        }
    }

    private final Head head;
    private final List<Reader> readers = new ArrayList<>();

    Reprieve(Head head) {
        this.head = head;
    }

    public Head head() {
        return head;
    }

    /** Keeps these tables' entries after the mark, for at most {@code maxLag} beyond their time. */
    public void keep(IntPredicate tables, Mark after, Retention maxLag) {
        boolean wholeCommitRead = after.position().endsVersion();
        readers.add(new Reader(tables, after.committedAt().plus(wholeCommitRead ? 1 : 0, ChronoUnit.MICROS), maxLag));
    }

    /** The time before which a table's entries may go, if without readers it would be {@code cutoff}. */
    public Instant limit(int tableId, Instant cutoff) {
        return readers.stream()
                .filter(reader -> reader.tables().test(tableId))
                .map(reader -> reader.limit(cutoff))
                .reduce(cutoff, (one, other) -> one.isBefore(other) ? one : other);
    }
}
