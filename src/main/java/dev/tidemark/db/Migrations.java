package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationState;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Installs or upgrades the schema in one transaction. Replicas that start together take turns, nobody sees new objects
 * before their privileges are revoked, and the search_path that Flyway sets cannot leak to a pooler's other clients.
 */
@Singleton
class Migrations {
    private static final Set<String> TRANSACTION_CONTROL = Set.of("setAutoCommit", "commit", "rollback", "close");

    private final Database database;
    private final Flyway configured;

    Migrations(Database database, Flyway configured) {
        this.database = database;
        this.configured = configured;
    }

    void beforeAllElse(@Observes @Priority(Integer.MIN_VALUE) StartupEvent event) {
        database.sealing(connection -> {
            migrate(connection);
            return true;
        });
    }

    void migrate(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        Sql.execute(connection, """
                set transaction isolation level read committed;
                set local statement_timeout = 0;
                select pg_advisory_xact_lock(hashtextextended('tidemark.migration', 0))
                """);
        var flyway = Flyway.configure(configured.getConfiguration().getClassLoader())
                .configuration(configured.getConfiguration())
                .dataSource(lending(connection))
                .placeholderReplacement(false)
                .load();
        try {
            refuseNewerSchema(flyway);
            flyway.migrate();
        } catch (FlywayException failure) {
            throw new StartupRefusal("Cannot install the schema tidemark. " + failure.getMessage());
        }
        Sql.execute(connection, "reset search_path");
        connection.commit();
    }

    private static void refuseNewerSchema(Flyway flyway) {
        if (Arrays.stream(flyway.info().applied()).anyMatch(step -> step.getState() == MigrationState.FUTURE_SUCCESS)) {
            throw new StartupRefusal("A newer Tidemark has upgraded this database. Run that version or a later one.");
        }
    }

    /** Gives Flyway this connection however often it asks, without a say over the transaction. */
    private static PGSimpleDataSource lending(Connection connection) {
        var guarded = (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return TRANSACTION_CONTROL.contains(method.getName())
                                ? null
                                : method.invoke(connection, arguments);
                    } catch (InvocationTargetException failure) {
                        throw failure.getTargetException();
                    }
                });
        return new PGSimpleDataSource() {
            @Override
            public Connection getConnection() {
                return guarded;
            }
        };
    }
}
