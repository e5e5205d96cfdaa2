package dev.tidemark.sync.source;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Work;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.tail.RecentEntries;
import dev.tidemark.tail.Tail;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that one pull reads, as of a head that it can move forward. Entries come from memory where they can, and any read
 * may block. A visitor of entries returns false to stop.
 */
public final class Sources {
    @Singleton
    public record Services(
            Sealer sealer,
            RecentEntries recent,
            LogStore log,
            ValueIndexer indexer,
            StoredEvents storedEvents,
            Shapes shapes,
            LiveRows liveRows,
            PageBudget budget) {}

    private interface CheckedWork<T> {
        T run(Connection connection, History history) throws SQLException;
    }

    /** A page that finds little to send still answers about this soon, with a token that has moved on. */
    private static final Duration PAGE_TIME = Duration.ofSeconds(2);

    private static final long MAX_PAGE_BYTES = 4 << 20;

    /** What passing over entries in memory costs, beside looking up a row in the database. */
    private static final int ENTRIES_PER_PROBE = 50;

    private static final int PROBES_PER_QUERY = 100;

    private final Services services;

    private final long pageBytes;
    private final long deadline = System.nanoTime() + PAGE_TIME.toNanos();
    private Head head;

    /** It ends at the head or later. */
    private Tail tail;

    private @Nullable Mark unchecked;

    public Sources(Services services, Tail tail, long allowance) {
        pageBytes = Math.min(allowance, MAX_PAGE_BYTES);
        this.services = services;
        this.tail = tail;
        head = tail.head();
    }

    public Head head() {
        return head;
    }

    /** The size at which a page ends. What is held while it fills is bounded by this too. */
    public long pageBytes() {
        return pageBytes;
    }

    public boolean isOverdue() {
        return System.nanoTime() - deadline > 0;
    }

    /** Moves to a head that covers everything committed so far. */
    public void refresh() {

        var next = services.recent().upTo(services.sealer().awaitFresh()).join();
        if (!next.head().incarnation().equals(head().incarnation())) {
            throw new ApiException(ErrorCode.UNAVAILABLE, "The database has just changed over.", "Try again.");
        }
        tail = next;
        head = next.head();
    }

    /**
     * Takes the mark of the client's token. If memory cannot tell that it is in this history, the next query checks that
     * too, which spares a transaction. {@link #ofKnownToken} makes sure that one does.
     */
    public void resumeFrom(Mark mark) {
        if (mark.version() > head.version()) {
            throw History.diverged();
        }
        tail = services.recent().reachingBack(tail, mark.version());
        unchecked = tail.knows(mark) ? null : mark;
    }

    /**
     * Runs a pull, and answers for it only once its token is known to be of this history. That goes for a failure too: a
     * token from before a restore may name a table or a shape that is gone, and its client must be told to start again.
     */
    public <T> T ofKnownToken(Supplier<T> pull) {
        T result;
        try {
            result = pull.get();
        } catch (RuntimeException failure) {
            // A second query would only add to the load of a database that is busy or away.
            if (!(failure instanceof DatabaseException database
                    && database.code().retryable())) {
                checkToken();
            }
            throw failure;
        }
        checkToken();
        return result;
    }

    public LiveRows liveRows() {

        return services.liveRows();
    }

    public Shape shape(int id) {
        return query(connection -> services.shapes().byId(connection, id));
    }

    public List<Shapes.Since> shapeHistory(int tableId) {
        return query(connection -> services.shapes().history(connection, tableId));
    }

    /**
     * Visits, in log order, at least the entries that each table's interest includes. Returns whether the visitor took
     * them all.
     */
    public boolean entries(Map<Integer, Interest> interests, Position after, Position until, Predicate<Entry> visitor) {
        if (interests.isEmpty() || !until.isAfter(after)) {
            return true;
        }
        var storedUntil = storedUntil(until);
        if (storedUntil.isAfter(after)) {
            if (interests.values().stream().flatMap(Interest::topics).findAny().isPresent()) {
                services.indexer().awaitThrough(storedUntil.version(), head);
            }
            var lookup = new StoredLookup(services, interests, after, storedUntil, visitor);
            if (!complete(List.copyOf(interests.keySet()), after, lookup::run)) {
                return false;
            }
        }
        return RecentLookup.visit(tail.between(after, until), interests, visitor);
    }

    /** Up to everything committed so far, which may be past the head. */
    public void entriesUntilNow(Map<Integer, Interest> interests, Position after, Predicate<Entry> visitor) {
        var now = new Sources(services, tail, pageBytes);
        now.refresh();
        now.entries(interests, after, now.end(), visitor);
    }

    /** Truncates, resets and DDL, up to the head. One may be visited twice. */
    public void events(List<Integer> tableIds, Position after, Consumer<Entry> visitor) {
        Predicate<Entry> each = event -> {
            if (tableIds.contains(event.tableId())) {
                visitor.accept(event);
            }
            return true;
        };
        var stored = LogQuery.of(tableIds, after, storedUntil(end())).events().inDatabase();
        if (!tableIds.isEmpty()
                && stored.until().isAfter(after)
                && services.storedEvents().mayFollow(after, tail)) {
            complete(
                    tableIds,
                    after,
                    connection -> services.log().open(connection, stored).drain(each));
        }
        RecentLookup.visitEvents(tail.between(after, end()), each);
    }

    /** Those of the rows that have an entry after that place, up to the head. */
    public Set<UUID> written(int tableId, List<UUID> rowIds, Position after) {
        var range = tail.between(after, end());
        if (tail.covers(after) && range.size() <= ENTRIES_PER_PROBE * (rowIds.size() + PROBES_PER_QUERY)) {
            var asked = new HashSet<>(rowIds);
            var written = new HashSet<UUID>();
            range.chooseTables(Set.of(tableId));
            range.visitChosen(entry -> !asked.remove(entry.rowId()) || written.add(entry.rowId()));
            return written;
        }
        return rowIds.isEmpty()
                ? Set.of()
                : complete(List.of(tableId), after, connection -> {
                    var history = new RowHistory(connection, after, end());
                    return history.lastOfEach(history.maybeChanged(tableId, rowIds), null)
                            .keySet();
                });
    }

    /** Where each of the rows was last written in the range. Rows with no entry there are left out. */
    public Map<UUID, Position> lastWrites(List<Integer> tableIds, List<UUID> rowIds, Position after, Position until) {
        return rowIds.isEmpty() || !until.isAfter(after)
                ? Map.of()
                : complete(
                        tableIds,
                        after,
                        connection -> new RowHistory(connection, after, until).lastOfEach(rowIds, null));
    }

    /** Those of the rows that were inserted after that place, up to the head. */
    public Set<UUID> inserted(int tableId, List<UUID> rowIds, Position after) {
        return complete(
                        List.of(tableId),
                        after,
                        connection -> new RowHistory(connection, after, end()).lastOfEach(rowIds, Op.INSERT))
                .keySet();
    }

    /** Each of the rows' last entry in the range. */
    public void lastEntries(
            List<Integer> tableIds, List<UUID> rowIds, Position after, Position until, Predicate<Entry> visitor) {
        if (rowIds.isEmpty() || !until.isAfter(after)) {
            return;
        }
        complete(tableIds, after, connection -> {
            var last = List.copyOf(new RowHistory(connection, after, until)
                    .lastOfEach(rowIds, null)
                    .entrySet());
            var written = last.stream().map(Map.Entry::getKey).toList();
            var starts = last.stream().map(row -> justBefore(row.getValue())).toList();
            return services.log()
                    .firstOfEach(connection, written, starts, until)
                    .drain(visitor);
        });
    }

    public Position end() {
        return Position.endOf(head().version());
    }

    private static Position justBefore(Position entry) {
        return new Position(entry.version(), entry.position() - 1);
    }

    public <T> T query(Work<T> work) {

        return services.log().snapshot(head(), work);
    }

    /** How far a range up to that place must be read from the database. */
    private Position storedUntil(Position until) {
        var base = tail.base().position();
        return base.isBefore(until) ? base : until;
    }

    /** Reads in a snapshot that has all of the tables' entries from the position to the head. */
    private <T> T complete(List<Integer> tableIds, Position after, Work<T> work) {
        return checked((connection, history) -> {
            if (history.horizon(tableIds).position().isAfter(after)) {
                throw expired();
            }
            return work.run(connection);
        });
    }

    private void checkToken() {
        if (unchecked != null) {
            checked((connection, history) -> true);
        }
    }

    private <T> T checked(CheckedWork<T> work) {
        return query(connection -> {
            var history = History.of(connection, head());
            if (unchecked != null) {
                history.requireKnown(unchecked);
                unchecked = null;
            }
            return work.run(connection, history);
        });
    }

    public static ApiException expired() {
        return new ApiException(
                ErrorCode.TOKEN_EXPIRED,
                "Changes after this token have been purged or archived.",
                "Drop the synced rows, and start again without since.");
    }
}
