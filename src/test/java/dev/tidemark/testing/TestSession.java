package dev.tidemark.testing;

import dev.tidemark.db.RowMapper;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.db.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** SQL as an application would send it. A failure is an IllegalStateException caused by the SQLException. */
public abstract class TestSession implements AutoCloseable {
    public abstract <T> T call(Work<T> work);

    @Override
    public abstract void close();

    /** Runs one or more statements. With parameters, {@code ?} binds them. */
    public void execute(String sql, Object... params) {
        call(connection -> {
            if (params.length == 0) {
                Sql.execute(connection, sql);
                return 0;
            }
            return Sql.update(connection, sql, params);
        });
    }

    /** Inserts one row, giving its leading columns. */
    public void insert(TableName table, Object... values) {
        var marks = String.join(", ", Collections.nCopies(values.length, "?"));
        execute("insert into " + table.sql() + " values (" + marks + ")", values);
    }

    /** The rows, each by column name, with values as the driver gives them. */
    public List<Map<String, Object>> query(String sql, Object... params) {
        return list(
                sql,
                row -> {
                    var columns = new LinkedHashMap<String, Object>();
                    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                        columns.put(row.getMetaData().getColumnLabel(i), row.getObject(i));
                    }
                    return columns;
                },
                params);
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, Object... params) {
        return call(connection -> Sql.list(connection, sql, mapper, params));
    }

    /** The first column of every row, as text. */
    public List<String> strings(String sql, Object... params) {
        return list(sql, row -> row.getString(1), params);
    }

    public String string(String sql, Object... params) {
        return call(connection -> Sql.one(connection, sql, row -> row.getString(1), params));
    }

    public long number(String sql, Object... params) {
        return Long.parseLong(string(sql, params));
    }

    static <T> T run(Connection connection, Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }

    static void close(Connection connection) {
        run(connection, open -> {
            open.close();
            return null;
        });
    }
}
