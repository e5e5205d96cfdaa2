package dev.tidemark.bench.rig;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** A database connection. Statements are built only from the benchmark's own names and numbers. */
public record Session(Connection connection) implements AutoCloseable {
    public void run(String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public List<String> texts(String query) throws SQLException {
        try (var statement = connection.createStatement();
                var rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    public String text(String query) throws SQLException {
        return texts(query).get(0);
    }

    public long number(String query) throws SQLException {
        return Long.parseLong(text(query));
    }

    /** Receives a table or a parenthesised query through COPY, without decoding it, and gives the number of rows. */
    public long copyOut(String source, String format) throws SQLException {
        var copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("copy " + source + " to stdout (format " + format + ")");
        while (copy.isActive()) {
            copy.readFromCopy();
        }
        return copy.getHandledRowCount();
    }

    public long backend() throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
