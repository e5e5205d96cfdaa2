package dev.tidemark.db;

import dev.tidemark.problem.Problems;
import dev.tidemark.problem.StartupRefusal;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** Checks a database before anything is installed in it, so that a mistake gets one line that names the fix. */
public final class Preflight {
    private static final int OLDEST_VERSION = 14;
    private static final String PREPARE_THRESHOLD = "prepareThreshold";

    private Preflight() {}

    /** Returns the URL to use from here on. */
    public static DatabaseUrl check(DatabaseUrl url, boolean allowPublication) {
        try (var connection = connect(url.with(PREPARE_THRESHOLD, "0"))) {
            requireSuitable(connection);
            if (!allowPublication) {
                Publications.refuseFirstInstall(connection);
            }
            return isPooled(connection) ? forPooler(url) : url;
        } catch (SQLException failure) {
            throw new StartupRefusal("Cannot use the database at " + url + ": "
                    + String.valueOf(failure.getMessage())
                            .replaceAll("\\s+", " ")
                            .replaceFirst("\\.? ?$", ". ")
                    + fixFor(failure));
        }
    }

    /** A standby that is down must not stop the service. It is then taken to be behind a pooler, which is safe. */
    public static DatabaseUrl checkStandby(DatabaseUrl url) {
        try (var connection = connect(url.with(PREPARE_THRESHOLD, "0").with("connectTimeout", "2"))) {
            return isPooled(connection) ? forPooler(url) : url;
        } catch (SQLException down) {
            return forPooler(url);
        }
    }

    /** A pooler may run each transaction on another backend, which lacks the statements prepared before. */
    private static DatabaseUrl forPooler(DatabaseUrl url) {
        return url.properties().containsKey(PREPARE_THRESHOLD) ? url : url.with(PREPARE_THRESHOLD, "0");
    }

    /** A connection outside the pools, for use before they exist or with other settings. */
    public static Connection connect(DatabaseUrl url) throws SQLException {
        return Objects.requireNonNull(
                new Driver().connect(url.with("loginTimeout", "15").jdbc(), new Properties()));
    }

    private static String fixFor(SQLException failure) {
        if (Problems.cause(failure, CertificateException.class).isPresent()) {
            return "Set sslrootcert in TIDEMARK_DATABASE_URL to the file of the authority that signed its certificate.";
        }
        return switch (Objects.requireNonNullElse(failure.getSQLState(), "")) {
            case "28P01", "08004" -> "Check the user and password in TIDEMARK_DATABASE_URL.";
            case "28000" -> "Check the user in TIDEMARK_DATABASE_URL, and that pg_hba.conf lets it in.";
            case "3D000" -> "Create that database, or correct its name in TIDEMARK_DATABASE_URL.";
            case "42501" -> "Grant the user CONNECT on the database.";
            default -> "Check TIDEMARK_DATABASE_URL, and that the server is running.";
        };
    }

    private static void requireSuitable(Connection connection) throws SQLException {
        int version = connection.getMetaData().getDatabaseMajorVersion();
        if (version < OLDEST_VERSION) {
            throw new StartupRefusal(
                    "The server is PostgreSQL " + version + ". Upgrade it to " + OLDEST_VERSION + " or later.");
        }
        var obstacle = Sql.first(connection, """
                select case
                  when current_setting('server_encoding') not in ('UTF8', 'LATIN1') then
                    format('The database is in %s, which can hold text that JSON cannot. Use a UTF8 database.',
                           current_setting('server_encoding'))
                  when current_setting('transaction_read_only')::boolean then
                    'The database is read-only. Point TIDEMARK_DATABASE_URL at the primary server.'
                  when n.oid is null and not has_database_privilege(current_database(), 'create') then
                    format('The user cannot create the schema tidemark. As the database''s owner, run: '
                           'GRANT CREATE ON DATABASE %I TO %I;', current_database(), current_user)
                  when not (has_schema_privilege(n.oid, 'create') and has_schema_privilege(n.oid, 'usage')) then
                    format('The schema tidemark belongs to %s. Connect as that user, or run: GRANT %1$s TO %I;',
                           n.nspowner::regrole, current_user)
                  end
                  from (select) one left join pg_catalog.pg_namespace n on n.nspname = 'tidemark'
                """, row -> row.getString(1));
        if (obstacle.isPresent()) {
            throw new StartupRefusal(obstacle.get());
        }
    }

    /** A pooler makes up the process id that it gives a client at login. */
    private static boolean isPooled(Connection connection) throws SQLException {
        int backend = Sql.one(connection, "select pg_backend_pid()", row -> row.getInt(1));
        return backend != connection.unwrap(PGConnection.class).getBackendPID();
    }
}
