package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.value.json.JsonRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a membership's past, or what has been added to it. A row that has no entry since the version asked for was
 * then what it is now. The log has every state of the others, so it does not matter which of them the live read saw.
 */
final class TimelineReader {
    private static final int PAGE_ROWS = 10_000;
    private static final long PAGE_BYTES = 4 << 20;

    /** What one state of a membership row grants, and at which versions. */
    private record Grant(String value, NumberSet versions) {
        Grant during(NumberSet lifetime) {
            return new Grant(value, versions.and(lifetime));
        }
    }

    private final Sources sources;
    private final Membership membership;
    private final Visibility members;
    private final int dependentTableId;
    private final Map<UUID, Grant> untouched = new HashMap<>();
    private final Map<UUID, Grant> lastWritten = new HashMap<>();
    private final NavigableMap<Long, Map<String, Integer>> rowsGained = new TreeMap<>();
    private final long from;
    private boolean countsStart;
    private long lastTouched;

    /** @param dependentTableId the table to reload if the log cannot tell */
    TimelineReader(Sources sources, Membership membership, Visibility members, int dependentTableId, long from) {
        this.sources = sources;
        this.membership = membership;
        this.members = members;
        this.dependentTableId = dependentTableId;
        this.from = from;
    }

    /** From the version to the head. */
    Timeline read() {
        countsStart = true;
        return new Timeline(membership, members, from, changesWith(members.ever()));
    }

    /** After the version, up to the head. The table is read only for the rows that another membership decided anew. */
    Timeline.Changes readChanges() {
        return changesWith(members.changedWithin(from, sources.head().version(), members::everGiven));
    }

    private Timeline.Changes changesWith(Condition liveRows) {
        var head = sources.head();
        if (liveRows.equals(Condition.none())) {
            sources.entries(interest(), Position.endOf(from), sources.end(), this::take);
        } else {
            readLiveRows(head.catalog().byId(membership.tableId()).orElseThrow().shape(), liveRows);
            sources.entriesUntilNow(interest(), Position.endOf(from), this::take);
        }
        untouched.values().forEach(this::add);
        lastWritten.values().forEach(this::add);
        return new Timeline.Changes(rowsGained, lastTouched, head.version());
    }

    private Map<Integer, Interest> interest() {
        return Map.of(membership.tableId(), members.interest(membership.tableId()));
    }

    private void readLiveRows(Shape shape, Condition among) {
        var columns = Stream.concat(
                        shape.columnById(membership.column().id()).stream(),
                        Conditions.testedColumns(shape, members.where()))
                .distinct()
                .toList();
        var query = Conditions.query(shape, columns, among);
        var page = new LiveRows.Page(List.of(), true);
        byte[] cursor = null;
        while (page.more()) {
            page = sources.liveRows().after(sources.head(), query, cursor, PAGE_ROWS, PAGE_BYTES);
            for (var live : page.rows()) {
                var grant = grantOf(shape, JsonRow.of(live.row()));
                if (grant != null) {
                    untouched.put(RowId.of(shape.tableId(), live.key()), grant);
                }
                cursor = live.key();
            }
        }
    }

    private boolean take(Entry entry) {
        if (!entry.op().changesOneRow()) {
            takeEvent(entry);
        } else if (isReadable(entry)) {
            takeChange(entry);
        } else if (members.interest(entry.tableId()).includes(entry)) {
            throw new ReloadNeeded(dependentTableId);
        }
        return true;
    }

    private void takeEvent(Entry event) {
        if (event.version() > sources.head().version()) {
            throw new TableChangedException(event.shape().name());
        }
        // What a migration does to single columns is judged when the pull begins. Rows counted before it are outdated.
        if (!countsStart || (event.op() != Op.DDL && !event.resetsColumns())) {
            throw new ReloadNeeded(dependentTableId);
        }
        lastTouched = event.version();
    }

    private void takeChange(Entry entry) {
        untouched.remove(entry.rowId());
        var replaced = lastWritten.remove(entry.rowId());
        replaced = replaced == null ? grantOf(entry.shape(), Visibility.rowBefore(entry)) : replaced;
        if (replaced != null) {
            add(replaced.during(NumberSet.between(0, entry.version() - 1)));
        }
        var written = grantOf(entry.shape(), Visibility.rowAfter(entry));
        if (written != null) {
            lastWritten.put(entry.rowId(), written.during(NumberSet.from(entry.version())));
        }
        if ((replaced != null || written != null)
                && entry.version() <= sources.head().version()
                && (entry.op() != Op.UPDATE
                        || entry.changedColumnIds().stream().anyMatch(id -> Timeline.reads(membership, id)))) {
            lastTouched = entry.version();
        }
    }

    private boolean isReadable(Entry entry) {
        return members.canJudge(entry)
                && !entry.erasedColumnIds().contains(membership.column().id());
    }

    private @Nullable Grant grantOf(Shape shape, @Nullable JsonRow row) {
        var versions = members.versionsOf(shape, row);
        String value =
                row == null || versions.isEmpty() ? null : membership.column().valueIn(shape, row);
        return value == null ? null : new Grant(value, versions);
    }

    private void add(Grant grant) {
        var versions = grant.versions();
        if (countsStart && versions.contains(from)) {
            count(grant.value(), 0, 1);
        }
        versions.edgesWithin(from, sources.head().version())
                .forEach(version -> count(grant.value(), version, versions.contains(version) ? 1 : -1));
    }

    private void count(String value, long version, int rows) {
        rowsGained.computeIfAbsent(version, absent -> new HashMap<>()).merge(value, rows, Integer::sum);
    }
}
