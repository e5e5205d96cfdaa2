package dev.tidemark.db;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Ends a connection's unfinished transaction. The pool would commit it when it switches auto-commit back on. */
record Loan(Connection connection) implements AutoCloseable {
    @Override
    public void close() throws SQLException {
        if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
            Sql.execute(connection, "rollback");
        }
    }
}
