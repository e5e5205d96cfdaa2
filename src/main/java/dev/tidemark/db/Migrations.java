package dev.tidemark.db;

import dev.tidemark.problem.Problems;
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
import org.flywaydb.core.api.output.MigrateResult;
import org.jboss.logging.Logger;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Installs or upgrades the schema in one transaction. Replicas that start together take turns, nobody sees new objects
 * before their privileges are revoked, and the search_path that Flyway sets cannot leak to a pooler's other clients.
 */
@Singleton
class Migrations {
    private static final Logger LOG = Logger.getLogger(Migrations.class);
    private static final Set<String> TRANSACTION_CONTROL = Set.of("setAutoCommit", "commit", "rollback", "close");

    /** A lock that took too long, and a deadlock. */
    private static final Set<String> BLOCKED = Set.of("55P03", "40P01");

    private static final int ATTEMPTS_PER_NOTICE = 30;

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

    /**
     * Writers queue behind a statement that waits for a lock on the intake, and one open transaction can hold that for
     * hours. So an upgrade waits only briefly, lets them through, and tries again.
     */
    void migrate(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        for (int attempt = 0; !migrateUnlessBlocked(connection); attempt++) {
            if (attempt % ATTEMPTS_PER_NOTICE == 0) {
                LOG.info("The upgrade of the schema tidemark waits for open transactions that use it.");
            }
            connection.rollback();
            Sql.execute(
                    connection,
                    Sql.noTransactionTimeout(connection) + "set local statement_timeout = 0; select pg_sleep(2)");
            connection.rollback();
        }
    }

    private boolean migrateUnlessBlocked(Connection connection) throws SQLException {
        Sql.execute(connection, Sql.noTransactionTimeout(connection) + """
                set transaction isolation level read committed;
                set local statement_timeout = 0;
                set local lock_timeout = 0;
                set local jit = off;
                set local idle_in_transaction_session_timeout = 0;
                select pg_advisory_xact_lock(hashtextextended('tidemark.migration', 0));
                set local lock_timeout = '400ms'
                """);
        var flyway = Flyway.configure(configured.getConfiguration().getClassLoader())
                .configuration(configured.getConfiguration())
                .dataSource(lending(connection))
                .placeholderReplacement(false)
                .load();
        MigrateResult result;
        try {
            refuseNewerSchema(flyway);
            result = flyway.migrate();
        } catch (FlywayException failure) {
            if (Problems.cause(failure, SQLException.class)
                    .map(SQLException::getSQLState)
                    .filter(BLOCKED::contains)
                    .isPresent()) {
                return false;
            }
            throw new StartupRefusal("Cannot install the schema tidemark. " + failure.getMessage());
        }
        Sql.execute(connection, "reset search_path");
        var publications = Publications.ofAllTables(connection);
        connection.commit();
        if (result.initialSchemaVersion == null || result.initialSchemaVersion.equals("0")) {
            LOG.info("Installed the schema tidemark. A role that runs pg_dump must be able to read it."
                    + " Give it that right with: select tidemark.grant_backup('role_name');");
        }
        if (result.migrations.stream().anyMatch(step -> step.category.equals("Versioned"))) {
            publications.ifPresent(names -> LOG.warnf(
                    "The tables of the schema tidemark have changed, and the publication %s carries them."
                            + " A PostgreSQL subscriber stops until its copies match.",
                    names));
        }
        return true;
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
