package dev.tidemark.rows;

import dev.tidemark.db.RowMapper;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * Queues statements and sends them in one round trip once a result is needed. A statement's failure surfaces from
 * whichever call sends it and from every result of that round trip, and those queued after it do not run.
 */
public final class Pipeline {
    /** The rows of a queued statement. */
    public final class Result<T> {
        private final String sql;
        private final List<?> values;
        private final RowMapper<T> mapper;
        private final List<T> rows = new ArrayList<>();
        private boolean arrived;
        private @Nullable SQLException failure;

        private Result(String sql, List<?> values, RowMapper<T> mapper) {
            this.sql = sql;
            this.values = values;
            this.mapper = mapper;
        }

        public List<T> all() throws SQLException {
            if (failure != null) {
                throw failure;
            }
            if (!arrived) {
                send();
            }
            if (!arrived) {
                throw new IllegalStateException("The statement was discarded.");
            }
            return rows;
        }

        public Optional<T> first() throws SQLException {
            return all().stream().findFirst();
        }

        private void read(@Nullable ResultSet results) throws SQLException {
            while (results != null && results.next()) {
                rows.add(mapper.map(results));
            }
            arrived = true;
        }
    }

    // The driver reads nothing until it has written everything. Past the sockets' buffers, both sides would block.
    private static final int MAX_STATEMENTS = 32;
    private static final int MAX_CHARS = 16_000;

    private final Connection connection;
    private final List<Result<?>> queue = new ArrayList<>();
    private long chars;

    public Pipeline(Connection connection) {
        this.connection = connection;
    }

    /** A parameter that takes its type from its place in the statement, as a literal does. */
    public static PGobject untyped(@Nullable String text) throws SQLException {
        var param = new PGobject();
        param.setType("unknown");
        param.setValue(text);
        return param;
    }

    /** Queues exactly one statement. */
    public <T> Result<T> query(String sql, RowMapper<T> mapper, List<?> values) throws SQLException {
        long size = sql.length();
        for (Object value : values) {
            size += textOf(value).length();
        }
        if (queue.size() == MAX_STATEMENTS || chars + size > MAX_CHARS) {
            send();
        }
        var result = new Result<>(sql, values, mapper);
        queue.add(result);
        chars += size;
        return result;
    }

    public Result<?> execute(String sql, Object... values) throws SQLException {
        return query(sql, row -> true, List.of(values));
    }

    public void send() throws SQLException {
        if (queue.isEmpty()) {
            return;
        }
        var sql = new StringJoiner(";");
        var params = new ArrayList<Object>();
        for (Result<?> result : queue) {
            sql.add(result.sql);
            params.addAll(result.values);
        }
        try (var statement = Sql.prepare(connection, sql.toString(), params.toArray())) {
            statement.execute();
            for (Result<?> result : queue) {
                result.read(statement.getResultSet());
                statement.getMoreResults();
            }
        } catch (SQLException failure) {
            queue.forEach(result -> result.failure = failure);
            throw failure;
        } finally {
            discard();
        }
    }

    /** Forgets what has not been sent. */
    public void discard() {
        queue.clear();
        chars = 0;
    }

    /** Forgets what was queued after that statement and has not been sent. */
    public void discardAfter(Result<?> kept) {
        queue.subList(queue.indexOf(kept) + 1, queue.size()).clear();
    }

    private static String textOf(Object value) {
        if (value instanceof PGobject untyped) {
            return String.valueOf(untyped.getValue());
        }
        return value instanceof Object[] array ? Arrays.toString(array) : value.toString();
    }
}
