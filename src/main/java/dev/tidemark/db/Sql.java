package dev.tidemark.db;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** Runs one statement. Parameters are whatever the driver binds (arrays and UUIDs included), instants, or null. */
public final class Sql {
    public interface RowAction {
        void accept(ResultSet row) throws SQLException;
    }

    private Sql() {}

    public static <T> List<T> list(Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... params)
            throws SQLException {
        var mapped = new ArrayList<T>();
        forEach(connection, sql, row -> mapped.add(mapper.map(row)), params);
        return mapped;
    }

    /** In the order of the rows. Of two rows with one key, the later counts. */
    public static <K, V> Map<K, V> map(
            Connection connection, String sql, RowMapper<K> key, RowMapper<V> value, @Nullable Object... params)
            throws SQLException {
        var mapped = new LinkedHashMap<K, V>();
        forEach(connection, sql, row -> mapped.put(key.map(row), value.map(row)), params);
        return mapped;
    }

    public static void forEach(Connection connection, String sql, RowAction action, @Nullable Object... params)
            throws SQLException {
        try (var statement = prepare(connection, sql, params);
                var rows = statement.executeQuery()) {
            while (rows.next()) {
                action.accept(rows);
            }
        }
    }

    /** The first row; empty if there is none or it maps to null. */
    public static <T> Optional<T> first(
            Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... params) throws SQLException {
        try (var statement = prepare(connection, sql, params);
                var rows = statement.executeQuery()) {
            return rows.next() ? Optional.ofNullable(mapper.map(rows)) : Optional.empty();
        }
    }

    /** The first row of a statement that always returns one. */
    public static <T> T one(Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... params)
            throws SQLException {
        try (var statement = prepare(connection, sql, params);
                var rows = statement.executeQuery()) {
            if (!rows.next()) {
                throw new IllegalStateException("No row from: " + sql);
            }
            return mapper.map(rows);
        }
    }

    /** Returns the number of rows written. A statement that returns rows, such as a function call, gives -1. */
    public static int update(Connection connection, String sql, @Nullable Object... params) throws SQLException {
        try (var statement = prepare(connection, sql, params)) {
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    /** Runs statements exactly as written: {@code ?} and braces mean nothing to the driver here. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** A bound statement for the caller to run and close, for instance to stream its rows. */
    public static PreparedStatement prepare(Connection connection, String sql, @Nullable Object... params)
            throws SQLException {
        var statement = connection.prepareStatement(sql);
        try {
            for (int i = 0; i < params.length; i++) {
                statement.setObject(i + 1, params[i] instanceof Instant at ? at.atOffset(ZoneOffset.UTC) : params[i]);
            }
            return statement;
        } catch (SQLException | RuntimeException failure) {
            statement.close();
            throw failure;
        }
    }

    /** As text, a bytea is twice the size. A URL that turns prepared statements off, for a pooler, is respected. */
    public static PreparedStatement prepareBinary(Connection connection, String sql, @Nullable Object... params)
            throws SQLException {
        var statement = prepare(connection, sql, params);
        var driver = statement.unwrap(PGStatement.class);
        if (driver.getPrepareThreshold() > 0) {
            driver.setPrepareThreshold(-1);
        }
        return statement;
    }

    /** A statement that lifts PostgreSQL 17's limit for work that cannot be divided. It takes no snapshot. */
    public static String noTransactionTimeout(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion() >= 17 ? "set local transaction_timeout = 0;" : "";
    }

    /** Reads a {@code timestamptz} column that is never null. */
    public static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }
}
