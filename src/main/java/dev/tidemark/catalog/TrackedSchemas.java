package dev.tidemark.catalog;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** Admins' wishes to track all of a schema's tables, future ones included. */
public final class TrackedSchemas {
    /** A schema is not wanted once its tracking was stopped. The options stay for when it resumes. */
    public record Wish(TrackingOptions options, boolean wanted) {
        public static final Wish NONE = new Wish(TrackingOptions.DEFAULTS, false);
    }

    private TrackedSchemas() {}

    public static Optional<Wish> find(Connection connection, String schema) throws SQLException {
        return Sql.first(
                connection, "select * from tidemark.tracked_schema where name = ?", TrackedSchemas::read, schema);
    }

    /** The schema's options, if it is tracked. */
    public static Optional<TrackingOptions> tracked(Connection connection, String schema) throws SQLException {
        return find(connection, schema).filter(Wish::wanted).map(Wish::options);
    }

    /** Makes other admins' changes to this schema wait until the caller commits. */
    public static Wish lock(Connection connection, String schema) throws SQLException {
        return Sql.one(connection, """
                insert into tidemark.tracked_schema (name, options, wanted) values (?, '{}', false)
                on conflict (name) do update set name = excluded.name returning *""", TrackedSchemas::read, schema);
    }

    public static void setOptions(Connection connection, String schema, TrackingOptions options) throws SQLException {
        Sql.update(
                connection,
                "update tidemark.tracked_schema set options = ?::jsonb where name = ?",
                StoredJson.write(options),
                schema);
    }

    public static void setWanted(Connection connection, String schema, boolean wanted) throws SQLException {
        Sql.update(connection, "update tidemark.tracked_schema set wanted = ? where name = ?", wanted, schema);
    }

    public static Map<String, TrackingOptions> allTracked(Connection connection) throws SQLException {
        return Sql.map(
                connection,
                "select * from tidemark.tracked_schema where wanted",
                row -> row.getString("name"),
                row -> read(row).options());
    }

    private static Wish read(ResultSet row) throws SQLException {
        return new Wish(StoredJson.read(row.getString("options"), TrackingOptions.class), row.getBoolean("wanted"));
    }
}
