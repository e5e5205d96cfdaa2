package dev.tidemark.log.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.ddl.AlterTable;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schema changes that may have given rows other key values, such as {@code alter id type int using id + 1000}.
 * Those leave no entry for each row, so the same key before and after may name two different people. Taking every change
 * of a key's type for one would stop each erasure at a harmless move from int to bigint, so plain casts are let through.
 */
final class KeyRewrites {
    private KeyRewrites() {}

    /** Where each such change is logged, with the shape that it left. It looks at every column that was ever in a key. */
    static Map<Position, Shape> of(
            Connection connection, LogStore log, Table table, List<Shapes.Since> history, Position end)
            throws SQLException {
        var keyIds = history.stream()
                .flatMap(since -> since.shape().body().key().stream())
                .collect(Collectors.toSet());
        var rewrites = new HashMap<Position, Shape>();
        var kept =
                LogQuery.of(List.of(table.id()), Position.endOf(table.horizon().version()), end);
        try (var events = log.open(connection, kept.events())) {
            Entry ddl = null;
            for (var event = events.next(); event != null; event = events.next()) {
                var cause = ddl != null && ddl.version() == event.version() ? ddl : null;
                if (event.op() == Op.RESET && rewritesKey(event, cause, keyIds, history)) {
                    rewrites.put(Objects.requireNonNullElse(cause, event).at(), event.shape());
                }
                ddl = event.op() == Op.DDL ? event : null;
            }
        }
        return rewrites;
    }

    private static boolean rewritesKey(
            Entry reset, @Nullable Entry ddl, Set<Integer> keyIds, List<Shapes.Since> history) {
        byte[] stored = ddl == null ? null : ddl.detail();
        var detail = StoredJson.read(stored == null ? "{}" : new String(stored, UTF_8), JsonNode.class);
        for (var retyping : detail.at("/diff/retyped")) {
            var column = reset.shape()
                    .column(retyping.path("name").asText())
                    .filter(found -> keyIds.contains(found.id()))
                    .orElse(null);
            if (column != null
                    && !(staysRecognisable(column, retyping.path("from").asText(), history)
                            && AlterTable.onlyCasts(detail.path("statement").asText(""), column.name()))) {
                return true;
            }
        }
        // Renaming an enum's label changes keys too, and no diff shows it. So a reset that no ALTER TABLE explains
        // counts if a key column has a user-defined type. Only such a type is named with its schema.
        return ResetReason.VALUES_REWRITTEN.label().equals(reset.reason())
                && !detail.path("command").asText().equals("ALTER TABLE")
                && reset.shape().keyColumns().stream()
                        .anyMatch(column -> column.type().contains("."));
    }

    /**
     * Whether a plain cast from that type cannot turn one key into another unnoticed. An integer keeps its digits. After
     * a cast to another kind of value, {@link RowTrace} does not rely on the spelling anyway. But a cast within one kind,
     * as to a shorter numeric, may round or pad.
     */
    private static boolean staysRecognisable(Column column, String earlierType, List<Shapes.Since> history) {
        return !earlierType.equals(column.type())
                && history.stream()
                        .flatMap(since -> since.shape().columnById(column.id()).stream())
                        .filter(was -> was.type().equals(earlierType))
                        .allMatch(was -> KeyEra.isInteger(was) || !was.form().equals(column.form()));
    }
}
