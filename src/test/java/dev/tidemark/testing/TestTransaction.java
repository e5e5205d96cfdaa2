package dev.tidemark.testing;

import dev.tidemark.db.Work;
import java.sql.Connection;

/** A transaction on a connection of its own, for staging a race by hand. Closing rolls back what is not committed. */
public final class TestTransaction extends TestSession {
    private final Connection connection;

    TestTransaction(Connection connection) {
        this.connection = connection;
        call(open -> {
            open.setAutoCommit(false);
            return null;
        });
    }

    public Connection connection() {
        return connection;
    }

    /** Statements after this start another transaction on the same connection. */
    public void commit() {
        execute("commit");
    }

    public void rollback() {
        execute("rollback");
    }

    @Override
    public <T> T call(Work<T> work) {
        return run(connection, work);
    }

    @Override
    public void close() {
        close(connection);
    }
}
