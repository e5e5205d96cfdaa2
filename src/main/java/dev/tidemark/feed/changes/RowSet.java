package dev.tidemark.feed.changes;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rows that a request is limited to, in the place of the one that its {@code key} names. */
interface RowSet extends Predicate<Entry> {
    /** Their entries, and perhaps others. */
    Entries open(LogStore log, Connection connection, LogQuery range) throws SQLException;

    /** The request's scope, with the tables of these rows. */
    default Coverage widen(Coverage coverage) {
        return coverage;
    }

    /** What the caller is shown of one of their entries. */
    default Entry shown(Entry entry) {
        return entry;
    }

    /** What the caller is shown of a gap, if anything. */
    default Stream<Gap> shown(Gap gap) {
        return Stream.of(gap);
    }
}
