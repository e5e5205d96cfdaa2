package dev.tidemark.push.step;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.SyncCollection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A collection's tables for one push, each made when it is first named. */
public final class Targets {
    private final Connection connection;
    private final Pipeline pipeline;
    private final Shapes shapes;
    private final SyncCollection collection;
    private final Caller caller;
    private final Map<Integer, Target> byId = new HashMap<>();
    private final Map<Integer, TablePast> pasts = new HashMap<>();

    public Targets(Connection connection, Pipeline pipeline, Shapes shapes, SyncCollection collection, Caller caller) {
        this.connection = connection;
        this.pipeline = pipeline;
        this.shapes = shapes;
        this.collection = collection;
        this.caller = caller;
    }

    public Optional<Target> byId(int tableId) {
        return collection.ruledTable(tableId).map(this::target);
    }

    /** By its name now, or else a former one. A table outside the collection gets the same answer as none. */
    Target named(TableName name) throws SQLException {
        for (RuledTable ruled : collection.ruledTables()) {
            if (ruled.table().name().equals(name)) {
                return target(ruled);
            }
        }
        for (RuledTable ruled : collection.ruledTables()) {
            if (past(ruled.table().id()).hadName(name)) {
                return target(ruled);
            }
        }
        throw new ApiException(ErrorCode.FORBIDDEN, "The collection gives no access to " + name + ".", "");
    }

    private Target target(RuledTable ruled) {
        return byId.computeIfAbsent(ruled.table().id(), id -> {
            var testedIds = collection.ruledTables().stream()
                    .flatMap(table -> table.rules().stream())
                    .flatMap(rule -> rule.rule().testedColumnIds(id))
                    .collect(Collectors.toSet());
            return new Target(ruled.bind(caller), testedIds, past(id), pipeline);
        });
    }

    private TablePast past(int tableId) {
        return pasts.computeIfAbsent(tableId, id -> new TablePast(connection, shapes, id));
    }
}
