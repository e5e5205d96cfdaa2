package dev.tidemark.db;

import dev.tidemark.problem.Problems;
import io.agroal.api.AgroalDataSource;
import io.quarkus.agroal.DataSource;
import io.quarkus.arc.InjectableInstance;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.narayana.jta.QuarkusTransactionException;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.Status;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lends connections. Every method blocks, and throws {@link DatabaseException} for a failed statement. Work must leave
 * no session state behind ({@code set local}, never {@code set}), since a pooler may give each transaction another
 * backend.
 */
@Singleton
public class Database {
    private static final String SNAPSHOT = "set transaction isolation level repeatable read, read only";
    private static final String READ_COMMITTED = "set transaction isolation level read committed";

    private final AgroalDataSource catalogPool;
    private final AgroalDataSource requestPool;
    private final AgroalDataSource sealingPool;
    private final @Nullable AgroalDataSource replicaPool;
    private final EntityManager entities;

    Database(
            AgroalDataSource catalogPool,
            @DataSource("requests") AgroalDataSource requestPool,
            @DataSource("sealing") AgroalDataSource sealingPool,
            @DataSource("replica") InjectableInstance<AgroalDataSource> replicaPool,
            EntityManager entities) {
        this.replicaPool = replicaPool.getHandle().getBean().isActive() ? replicaPool.get() : null;
        this.catalogPool = catalogPool;
        this.requestPool = requestPool;
        this.sealingPool = sealingPool;
        this.entities = entities;
    }

    /** Each statement is its own transaction. */
    public <T extends @Nullable Object> T autoCommit(Work<T> work) {
        return borrow(requestPool, work);
    }

    /** A read-only transaction in which all statements see the same commits. */
    public <T extends @Nullable Object> T snapshot(Work<T> work) {
        return borrow(requestPool, committing(SNAPSHOT, work));
    }

    /** Whether a standby is configured. It may be down, or behind. */
    public boolean hasReplica() {
        return replicaPool != null;
    }

    /** As {@link #snapshot}, on the standby. Fails within a second or two if that cannot be reached. */
    public <T extends @Nullable Object> T replicaSnapshot(Work<T> work) {
        return borrow(Objects.requireNonNull(replicaPool), committing(SNAPSHOT, work));
    }

    /** A read-committed transaction, rolled back if the work throws. */
    public <T extends @Nullable Object> T transaction(Work<T> work) {
        return borrow(requestPool, committing(READ_COMMITTED, work));
    }

    /** A read-committed transaction shared by Panache and the given connection. A nested call joins the outer one. */
    public <T extends @Nullable Object> T catalogTransaction(Work<T> work) {
        boolean outermost = QuarkusTransaction.getStatus() == Status.STATUS_NO_TRANSACTION;
        try {
            return QuarkusTransaction.joiningExisting().call(() -> {
                try (var connection = catalogPool.getConnection()) {
                    if (outermost) {
                        Sql.execute(connection, READ_COMMITTED);
                    }
                    T result = work.run(connection);
                    entities.flush();
                    return result;
                }
            });
        } catch (PersistenceException | QuarkusTransactionException failure) {
            throw Problems.cause(failure, SQLException.class)
                    .<RuntimeException>map(DatabaseException::new)
                    .orElse(failure);
        }
    }

    /** As an outermost {@link #catalogTransaction}, but always rolled back. */
    public <T> T rehearsal(Work<T> work) {
        QuarkusTransaction.begin();
        try {
            return catalogTransaction(connection -> {
                Sql.execute(connection, READ_COMMITTED);
                return work.run(connection);
            });
        } finally {
            QuarkusTransaction.rollback();
        }
    }

    /** An auto-commit connection from a pool that requests cannot exhaust. A transaction left open is rolled back. */
    public <T extends @Nullable Object> T sealing(Work<T> work) {
        return borrow(sealingPool, work);
    }

    /** Some hosts count an open connection as use. */
    void closeConnections(@Observes FallingAsleep event) {
        Stream.of(catalogPool, requestPool, sealingPool, replicaPool)
                .filter(Objects::nonNull)
                .forEach(pool -> pool.flush(AgroalDataSource.FlushMode.GRACEFUL));
    }

    private static <T extends @Nullable Object> Work<T> committing(String characteristics, Work<T> work) {
        return connection -> {
            connection.setAutoCommit(false);
            Sql.execute(connection, characteristics);
            T result = work.run(connection);
            connection.commit();
            return result;
        };
    }

    private static <T extends @Nullable Object> T borrow(AgroalDataSource pool, Work<T> work) {
        try (Connection connection = pool.getConnection();
                var loan = new Loan(connection)) {
            return work.run(loan.connection());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }
}
