package dev.tidemark.audit.revert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Column;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Finds later changes that a row's JSON does not show, such as of an array's bounds. An entry has no text of its new
 * values, but the next entry that replaces one has it as its old text.
 */
final class HiddenChanges {
    /** As for a text that was too large to keep. */
    private static final JsonNode UNKNOWN = NullNode.getInstance();

    private final Connection connection;
    private final LogStore log;
    private final Sealer sealer;
    private final long version;

    HiddenChanges(Connection connection, LogStore log, Sealer sealer, long version) {
        this.connection = connection;
        this.log = log;
        this.sealer = sealer;
        this.version = version;
    }

    /** Call it with the rows locked. Every write to them has then committed, and the result lies after them all. */
    Position sealAll() {
        return Position.endOf(sealer.awaitFresh().version());
    }

    /** The columns that are not known to be as the transaction left them. */
    List<String> in(RevertStep net, RevertTarget target, Position until) throws SQLException {
        var changed = new LinkedHashSet<>(withOtherText(net, target, until));
        var uncompared = target.uncomparedIn(net);
        if (!uncompared.isEmpty()) {
            try (var later = log.open(connection, laterEntries(net, until))) {
                for (var entry = later.next(); entry != null; entry = later.next()) {
                    var columnIds = entry.changedColumnIds();
                    uncompared.stream()
                            .filter(column -> columnIds.contains(column.id()))
                            .map(Column::name)
                            .forEach(changed::add);
                }
            }
        }
        return List.copyOf(changed);
    }

    private LogQuery laterEntries(RevertStep net, Position until) {
        return LogQuery.of(null, Position.endOf(version), until)
                .ofRows(List.of(RowId.of(net.shape().tableId(), net.key())))
                .expecting(1);
    }

    private List<String> withOtherText(RevertStep net, RevertTarget target, Position until) throws SQLException {
        var columns = target.lossyIn(net);
        var left = columns.isEmpty() ? Map.<Column, JsonNode>of() : replacedTexts(net, columns, until);
        if (left.isEmpty()) {
            return List.of();
        }
        var live = target.exactTexts(net.key(), columns);
        return columns.stream()
                .filter(column -> {
                    var text = left.get(column);
                    return text != null && (text.equals(UNKNOWN) || !text.equals(live.path(column.name())));
                })
                .map(Column::name)
                .toList();
    }

    /** What each column held until it was first written again, if it was. A missing node where its JSON was exact. */
    private Map<Column, JsonNode> replacedTexts(RevertStep net, List<Column> columns, Position until)
            throws SQLException {
        var shape = net.shape();
        var texts = new HashMap<Column, JsonNode>();
        try (var later = log.open(connection, laterEntries(net, until))) {
            for (var entry = later.next(); entry != null && texts.size() < columns.size(); entry = later.next()) {
                var changed = entry.changedColumnIds();
                var erased = entry.erasedColumnIds();
                var before = ExactValues.textsBefore(entry, shape);
                for (var column : columns) {
                    if (erased.contains(column.id())) {
                        texts.putIfAbsent(column, UNKNOWN);
                    } else if (entry.op() != Op.UPDATE || changed.contains(column.id())) {
                        texts.putIfAbsent(
                                column,
                                !entry.hasBefore() ? UNKNOWN : before.getOrDefault(column, MissingNode.getInstance()));
                    }
                }
            }
        }
        return texts;
    }
}
