package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.value.json.JsonRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a membership's past. A row that has no entry since the version asked for was then what it is now. The log
 * has every state of the others, so it does not matter which of them the live read saw.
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
    private final Map<String, NumberSet> versionsByValue = new HashMap<>();

    /** @param dependentTableId the table to reload if the log cannot tell */
    TimelineReader(Sources sources, Membership membership, Visibility members, int dependentTableId) {
        this.sources = sources;
        this.membership = membership;
        this.members = members;
        this.dependentTableId = dependentTableId;
    }

    /** From that version to the head. */
    Timeline read(long from) {
        readLiveRows(sources.head()
                .catalog()
                .byId(membership.tableId())
                .orElseThrow()
                .shape());
        sources.entriesUntilNow(membership.tableId(), Position.endOf(from), entry -> {
            take(entry);
            return true;
        });
        untouched.values().forEach(this::add);
        lastWritten.values().forEach(this::add);
        return new Timeline(
                membership, members, versionsByValue, from, sources.head().version());
    }

    private void readLiveRows(Shape shape) {
        var columns = Stream.concat(
                        shape.columnById(membership.column().id()).stream(),
                        Conditions.testedColumns(shape, members.where()))
                .distinct()
                .toList();
        var query = Conditions.query(shape, columns, members.ever());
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

    private void take(Entry entry) {
        if (!entry.op().changesOneRow()) {
            if (entry.version() > sources.head().version()) {
                throw new TableChangedException(entry.shape().name());
            }
            // What a migration does to single columns is judged when the pull begins.
            if (entry.op() != Op.DDL && !entry.resetsColumns()) {
                throw new ReloadNeeded(dependentTableId);
            }
            return;
        }
        if (!isReadable(entry)) {
            throw new ReloadNeeded(dependentTableId);
        }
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
        if (!grant.versions().isEmpty()) {
            versionsByValue.merge(grant.value(), grant.versions(), NumberSet::or);
        }
    }
}
