package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A publication FOR ALL TABLES takes in our tables too, and a subscriber that lacks them stops replicating. */
final class Publications {
    private Publications() {}

    /** Their names, separated by commas. */
    static Optional<String> ofAllTables(Connection connection) throws SQLException {
        return Sql.first(
                connection,
                "select string_agg(quote_ident(pubname), ', ' order by pubname) from pg_publication where puballtables",
                row -> row.getString(1));
    }

    static void refuseFirstInstall(Connection connection) throws SQLException {
        var names = ofAllTables(connection);
        if (names.isPresent()
                && Sql.one(connection, "select to_regclass('tidemark.settings') is null", row -> row.getBoolean(1))) {
            throw new StartupRefusal("The publication " + names.get() + " is FOR ALL TABLES, so it would publish"
                    + " Tidemark's tables, and a PostgreSQL subscriber stops at a table that it lacks. Either make it"
                    + " a publication FOR TABLE or FOR TABLES IN SCHEMA, or set TIDEMARK_ALLOW_PUBLICATION=true and"
                    + " then give each such subscriber the tables: pg_dump --schema-only --schema=tidemark.");
        }
    }
}
