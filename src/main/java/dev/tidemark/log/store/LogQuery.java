package dev.tidemark.log.store;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Coverage;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to read: those after {@code after}, up to and including {@code until}. All conditions must hold.
 *
 * @param tableIds null for every table
 * @param rowIds if given, entries come row by row, and in log order within each row. Of archived entries, only one
 *     row's can be asked for.
 * @param eventsOnly only truncate, ddl and reset entries
 * @param sieve if given, only row changes, and few beside those that it wants. Only a sieve finds erase entries.
 * @param lastOfRows leaves out entries whose row has a later one in the range, but for those of {@link #isSample} and
 *     archived ones
 * @param databaseOnly leaves out archived entries
 * @param expected about how many entries the caller will take, which only sizes the fetches
 */
public record LogQuery(
        @Nullable List<Integer> tableIds,
        Position after,
        Position until,
        boolean descending,
        @Nullable List<UUID> rowIds,
        @Nullable String actor,
        boolean eventsOnly,
        @Nullable Sieve sieve,
        boolean lastOfRows,
        boolean databaseOnly,
        int expected) {

    /** It is prime, so that tables that are written in turn each have some samples. */
    public static final int SAMPLE_EVERY = 1021;

    /**
     * A sample comes through although it is superseded, so that the reader can end its page during a long search. Over
     * 4,000,000 updates of 1,000 rows, the first page of net changes takes 5 s with samples and 13 s without.
     */
    public static boolean isSample(Entry entry) {
        return (entry.version() + entry.position()) % SAMPLE_EVERY == 0;
    }

    public static LogQuery of(@Nullable List<Integer> tableIds, Position after, Position until) {
        return new LogQuery(tableIds, after, until, false, null, null, false, null, false, false, Integer.MAX_VALUE);
    }

    /** May also find entries that the coverage does not show. */
    public static LogQuery within(Coverage coverage, Position after, Position until) {
        return of(coverage.tableIdsAfter(after), after, until);
    }

    public LogQuery newestFirst() {
        return new LogQuery(
                tableIds, after, until, true, rowIds, actor, eventsOnly, sieve, lastOfRows, databaseOnly, expected);
    }

    public LogQuery ofRows(List<UUID> rows) {
        return new LogQuery(
                tableIds, after, until, descending, rows, actor, eventsOnly, sieve, lastOfRows, databaseOnly, expected);
    }

    public LogQuery byActor(@Nullable String name) {
        return new LogQuery(
                tableIds,
                after,
                until,
                descending,
                rowIds,
                name,
                eventsOnly,
                sieve,
                lastOfRows,
                databaseOnly,
                expected);
    }

    public LogQuery events() {
        return new LogQuery(
                tableIds, after, until, descending, rowIds, actor, true, null, lastOfRows, databaseOnly, expected);
    }

    public LogQuery through(Sieve wanted) {
        return new LogQuery(
                tableIds, after, until, descending, rowIds, actor, false, wanted, lastOfRows, databaseOnly, expected);
    }

    public LogQuery withoutSuperseded() {
        return new LogQuery(
                tableIds, after, until, descending, rowIds, actor, eventsOnly, sieve, true, databaseOnly, expected);
    }

    public LogQuery inDatabase() {
        return new LogQuery(
                tableIds, after, until, descending, rowIds, actor, eventsOnly, sieve, lastOfRows, true, expected);
    }

    public LogQuery expecting(int entries) {
        return new LogQuery(
                tableIds,
                after,
                until,
                descending,
                rowIds,
                actor,
                eventsOnly,
                sieve,
                lastOfRows,
                databaseOnly,
                entries);
    }
}
