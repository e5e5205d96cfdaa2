package dev.tidemark.rows.related;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.KeyEra;
import dev.tidemark.log.lineage.KnownRow;
import dev.tidemark.log.lineage.Lineage;
import dev.tidemark.log.lineage.Lineage.Stretch;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.Sieve;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds in one table's log the rows that have referred to some values. Reading every entry would grow with the log. But
 * such a row either still refers to them, or has a delete or an update that says so. Only a truncate, a reset or a new
 * key takes rows away without one, so only the entries before the last of those are all read.
 */
final class ReferrerScan {
    private final Connection connection;
    private final LogStore log;
    private final FoundRows result;
    private final List<Integer> columnIds;
    private final ReferredValues values;
    private final List<Shapes.Since> history;
    private final Map<KeyEra, Lineage> lineages = new LinkedHashMap<>();
    private final Map<KeyEra, Map<UUID, List<Stretch>>> seeds = new LinkedHashMap<>();
    private int rows;

    ReferrerScan(
            Connection connection,
            LogStore log,
            List<Shapes.Since> history,
            FoundRows result,
            List<Integer> columnIds,
            ReferredValues values)
            throws SQLException {
        this.connection = connection;
        this.log = log;
        this.history = history;
        this.result = result;
        this.columnIds = columnIds;
        this.values = values;
        for (var era : KeyEra.of(connection, log, result.table(), history, result.end())) {
            lineages.put(era, era.lineage(connection, log));
            seeds.put(era, new LinkedHashMap<>());
        }
    }

    /** Takes the keys of the rows that referred to the values in the table, before the result's end. */
    void run(List<byte[]> liveKeys) throws SQLException {
        for (byte[] key : liveKeys) {
            addRow(key, result.end());
        }
        var kept = Position.endOf(result.table().horizon().version());
        var whole = kept.max(endOfSilentRemovals(kept));
        var names = history.stream()
                .flatMap(since -> since.shape().columns().stream())
                .filter(column -> columnIds.contains(column.id()))
                .map(Column::name)
                .distinct()
                .toList();
        read(entries(kept, whole));
        read(entries(whole, result.end()).through(new Sieve(Set.of(Op.DELETE), List.of())));
        read(entries(whole, result.end()).through(new Sieve(Set.of(Op.UPDATE), names)));
        for (var era : seeds.entrySet()) {
            var found = era.getValue().values().stream().flatMap(List::stream).toList();
            // A row that moved to another partition refers to the values under both keys, so there is nothing to doubt.
            result.stretches()
                    .addAll(Objects.requireNonNull(lineages.get(era.getKey())).from(found, new ArrayList<>()));
        }
    }

    private Position endOfSilentRemovals(Position kept) throws SQLException {
        if (!result.table().isLive() || result.table().shape().keyColumns().isEmpty()) {
            return result.end();
        }
        var lastKeyBegan = lineages.keySet().stream().map(KeyEra::after).reduce(kept, Position::max);
        try (var events = log.open(
                connection, entries(lastKeyBegan, result.end()).events().newestFirst())) {
            for (var event = events.next(); event != null; event = events.next()) {
                if (hidesReferrers(event)) {
                    return event.at();
                }
            }
        }
        return lastKeyBegan;
    }

    /** A reset of other columns leaves the same rows with the same references. */
    private boolean hidesReferrers(Entry event) {
        return event.resetsColumns()
                ? event.resetColumnIds().stream().anyMatch(columnIds::contains)
                : event.op() == Op.TRUNCATE || event.op() == Op.RESET;
    }

    private void read(LogQuery query) throws SQLException {
        try (var entries = log.open(connection, query)) {
            for (var entry = entries.next(); entry != null; entry = entries.next()) {
                if (entry.op().changesOneRow() && (refers(entry, entry.before()) || refers(entry, entry.after()))) {
                    if (entry.key() == null) {
                        result.keyless()
                                .add(new FoundRows.Keyless(
                                        entry.at(), entry.shape().id()));
                        RelatedRows.requireFew(++rows, result.table());
                    } else {
                        addRow(entry.key(), entry.at());
                    }
                }
            }
        }
    }

    private boolean refers(Entry entry, byte @Nullable [] image) {
        var value = KnownRow.in(entry, image).valuesOf(columnIds);
        if (value.isEmpty() && entry.op() == Op.DELETE && leavesOutReference(entry.shape())) {
            result.gaps()
                    .add(
                            "The entries of " + result.table().name()
                                    + " do not hold its foreign key, so its deleted rows were not found. Name them by their keys.");
        }
        return value.isPresent() && values.wasTheirs(value.get(), entry.at());
    }

    private boolean leavesOutReference(Shape shape) {
        return columnIds.stream()
                .flatMap(id -> shape.columnById(id).stream())
                .anyMatch(column -> !shape.keyColumns().contains(column)
                        && (!column.captured() || shape.capture() == CaptureMode.KEYS));
    }

    private void addRow(byte[] key, Position at) throws SQLException {
        for (var era : seeds.entrySet()) {
            if (era.getKey().contains(at)) {
                var known =
                        era.getValue().computeIfAbsent(RowId.of(result.table().id(), key), id -> new ArrayList<>());
                if (known.stream().noneMatch(stretch -> at.isAfter(stretch.after()) && !at.isAfter(stretch.until()))) {
                    known.add(Objects.requireNonNull(lineages.get(era.getKey())).lifetime(new Lineage.KeyAt(key, at)));
                    RelatedRows.requireFew(++rows, result.table());
                }
            }
        }
    }

    private LogQuery entries(Position after, Position until) {
        return LogQuery.of(List.of(result.table().id()), after, until);
    }
}
