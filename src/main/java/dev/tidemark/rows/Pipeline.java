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
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * Queues statements and sends them in one round trip once a result is needed. A statement's failure surfaces from
 * whichever call sends it, and discards those queued after it.
 */
public final class Pipeline {
    /** The rows of a queued statement. */
    public final class Result<T> {
        private final RowMapper<T> mapper;
        private final List<T> rows = new ArrayList<>();
        private boolean arrived;

        private Result(RowMapper<T> mapper) {
            this.mapper = mapper;
        }

        public List<T> all() throws SQLException {
            if (!arrived) {
                send();
            }
            if (!arrived) {
                throw new IllegalStateException("The statement failed or was discarded.");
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
    private final List<String> statements = new ArrayList<>();
    private final List<Object> params = new ArrayList<>();
    private final List<Result<?>> results = new ArrayList<>();
    private long chars;

    public Pipeline(Connection connection) {
        this.connection = connection;
    }

    /** Queues exactly one statement. */
    public <T> Result<T> query(String sql, RowMapper<T> mapper, List<?> values) throws SQLException {
        long size = sql.length();
        for (Object value : values) {
            size += textOf(value).length();
        }
        if (statements.size() == MAX_STATEMENTS || chars + size > MAX_CHARS) {
            send();
        }
        var result = new Result<>(mapper);
        statements.add(sql);
        params.addAll(values);
        results.add(result);
        chars += size;
        return result;
    }

    public void execute(String sql, Object... values) throws SQLException {
        query(sql, row -> true, List.of(values));
    }

    public void send() throws SQLException {
        if (statements.isEmpty()) {
            return;
        }
        try (var statement = Sql.prepare(connection, String.join(";", statements), params.toArray())) {
            statement.execute();
            for (Result<?> result : results) {
                result.read(statement.getResultSet());
                statement.getMoreResults();
            }
        } finally {
            discard();
        }
    }

    /** Forgets what has not been sent. */
    public void discard() {
        statements.clear();
        params.clear();
        results.clear();
        chars = 0;
    }

    private static String textOf(Object value) {
        if (value instanceof PGobject untyped) {
            return String.valueOf(untyped.getValue());
        }
        return value instanceof Object[] array ? Arrays.toString(array) : value.toString();
    }
}
