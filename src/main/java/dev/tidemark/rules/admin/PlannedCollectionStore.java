package dev.tidemark.rules.admin;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The collections of configuration documents that cannot be saved yet. */
final class PlannedCollectionStore {
    /** @param request a {@link CollectionRequest} as JSON */
    record Planned(String name, String request, String askedBy) {}

    private PlannedCollectionStore() {}

    static List<Planned> all(Connection connection) throws SQLException {
        return Sql.list(
                connection,
                "select name, request, asked_by from tidemark.planned_collection order by name",
                row -> new Planned(row.getString(1), row.getString(2), row.getString(3)));
    }

    static void put(Connection connection, Planned planned) throws SQLException {
        Sql.update(connection, """
                insert into tidemark.planned_collection values (?, ?::json, ?)
                on conflict (name) do update set request = excluded.request, asked_by = excluded.asked_by""", planned.name(), planned.request(), planned.askedBy());
    }

    static int remove(Connection connection, String name) throws SQLException {
        return Sql.update(connection, "delete from tidemark.planned_collection where name = ?", name);
    }
}
