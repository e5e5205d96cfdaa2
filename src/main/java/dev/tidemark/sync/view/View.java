package dev.tidemark.sync.view;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.TableName;
import dev.tidemark.log.token.Scope;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.membership.NumberSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that one caller gets of one scope, as of one catalog.
 *
 * @param fingerprints of the tables that have a rule
 * @param params those of the request that a subset asks for; null to keep the token's
 * @param withoutKey tables that are in the scope and cannot be synced
 * @param mayName whether the caller may hear of a table that a token says it holds
 */
public record View(
        Scope scope,
        Map<Integer, TableView> tables,
        NumberSet ids,
        Map<Integer, Long> fingerprints,
        @Nullable Params params,
        List<TableName> withoutKey,
        Predicate<Shape> mayName) {

    static View of(
            Scope scope,
            List<TableView> tables,
            @Nullable Params params,
            List<TableName> withoutKey,
            Predicate<Shape> mayName) {
        var byId = new LinkedHashMap<Integer, TableView>();
        var fingerprints = new HashMap<Integer, Long>();
        for (var table : tables) {
            byId.put(table.id(), table);
            if (table.fingerprint() != TableView.NO_RULE) {
                fingerprints.put(table.id(), table.fingerprint());
            }
        }
        return new View(
                scope,
                byId,
                NumberSet.of(tables.stream().mapToLong(TableView::id)),
                fingerprints,
                params,
                withoutKey,
                mayName);
    }

    /** Whether the table is sent, or read for membership. */
    public boolean reads(int tableId) {
        return tables.values().stream().flatMap(TableView::sourceIds).anyMatch(id -> id == tableId);
    }

    public TableView table(int id) {
        return Objects.requireNonNull(tables.get(id));
    }
}
