package dev.tidemark.db;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Ends a connection's unfinished transaction. The pool would commit it when it switches auto-commit back on. */
public record Loan(Connection connection) implements AutoCloseable {
    @Override
    public void close() throws SQLException {
        rollBack(connection);
    }

    /** Outside a transaction, a rollback would put a warning into the server's log. */
    public static void rollBack(Connection connection) throws SQLException {
        if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
            Sql.execute(connection, "rollback");
        }
    }
}
