package dev.tidemark.capture.schema;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The sealer's copy of {@code tidemark.table_state}. It must be thrown away if a round does not commit. */
public final class TableStates {
    private static final int STATES_PER_FETCH = 100;

    private final Map<Integer, TableState> byId = new HashMap<>();
    private final Set<Integer> unsaved = new TreeSet<>();
    private long generation = -1;

    public void reload(Connection connection, long storedGeneration) throws SQLException {
        byId.clear();
        try (var statement = Sql.prepare(
                connection,
                "select s.*, shape.body from tidemark.table_state s join tidemark.shape on shape.id = s.shape_id")) {
            // As text, thousands of states at once would fill a small heap.
            statement.setFetchSize(STATES_PER_FETCH);
            for (var row = statement.executeQuery(); row.next(); ) {
                var state = new TableState(
                        new Shape(
                                row.getInt("shape_id"),
                                row.getInt("table_id"),
                                StoredJson.read(row.getString("body"), Shape.Body.class)),
                        TableStatus.valueOf(row.getString("status")),
                        row.getString("problem"),
                        row.getLong("started_version"),
                        StoredJson.read(row.getString("health"), CaptureHealth.class),
                        StoredJson.read(row.getString("memory"), TableState.Memory.class));
                byId.put(state.id(), state);
            }
        }
        generation = storedGeneration;
    }

    public @Nullable TableState get(int tableId) {
        return byId.get(tableId);
    }

    public List<TableState> all() {
        return List.copyOf(byId.values());
    }

    public void put(TableState state) {
        if (!state.equals(byId.put(state.id(), state))) {
            unsaved.add(state.id());
        }
    }

    /** Moves the generation although the state may be the same. Readers keep a table's gaps until it moves. */
    public void announce(int tableId) {
        unsaved.add(tableId);
    }

    /** Stores a shape that applies from the given place in the log. */
    public Shape addShape(Connection connection, int tableId, Shape.Body body, long version, int position)
            throws SQLException {
        return Sql.one(
                connection,
                "insert into tidemark.shape (table_id, version, position, body) values (?, ?, ?, ?::jsonb) returning id",
                row -> new Shape(row.getInt(1), tableId, body),
                tableId,
                version,
                position,
                StoredJson.write(body));
    }

    public long generation() {
        return generation;
    }

    public void save(Connection connection) throws SQLException {
        if (unsaved.isEmpty()) {
            return;
        }
        for (var state : byId.values()) {
            if (unsaved.contains(state.id())) {
                save(connection, state);
            }
        }
        unsaved.clear();
        Sql.update(connection, "update tidemark.generation set value = ? where owner = 'sealer'", ++generation);
    }

    private static void save(Connection connection, TableState state) throws SQLException {
        var definition = state.definition();
        Sql.update(
                connection,
                """
                delete from tidemark.table_state where table_id = ?;
                insert into tidemark.table_state values (?, ?, ?, ?, ?, ?, ?::oid, ?::name, ?::name, ?::jsonb, ?::jsonb)""",
                state.id(),
                state.id(),
                state.shape().id(),
                state.status().name(),
                state.problem(),
                state.startedVersion(),
                definition.clusterIdentity(),
                definition.relation(),
                definition.schema(),
                definition.name(),
                StoredJson.write(state.health()),
                StoredJson.write(state.memory()));
    }
}
