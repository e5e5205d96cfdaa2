package dev.tidemark.rows;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.DatabaseUrl;
import dev.tidemark.db.Sql;
import dev.tidemark.db.zone.ServerZone;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * The settings under which the application's own writes run, for ours to run under too. The service's sessions differ
 * in two: the driver forces the JVM's time zone, and for a role named tidemark, "$user" finds our schema first.
 */
@Singleton
public class DatabaseDefaults {
    public record WriteSettings(String searchPath, String timeZone) {
        /** Expressions for a select list, which take the two values in order. They last until the transaction ends. */
        public static final String SET =
                "pg_catalog.set_config('search_path', ?, true), pg_catalog.set_config('TimeZone', ?, true)";
    }

    private record Session(String searchPath, String role, String timeZone, String configuredAt) {}

    private static final String OWN_SCHEMA = "tidemark";
    private static final Pattern PATH_ITEM = Pattern.compile("(?:\"[^\"]*\")+|[^,\\s]+");

    private final DatabaseUrl url;

    /** By the time at which a session last read the server's configuration. */
    private final Cache<String, String> serverZones =
            Caffeine.newBuilder().maximumSize(1_000).build();

    DatabaseDefaults(@ConfigProperty(name = "jdbc.url") String url) {
        this.url = DatabaseUrl.parse(url);
    }

    public WriteSettings read(Connection connection) throws SQLException {
        // As at login: a setting for the role comes before one for the database, and one for both before either.
        var session = Sql.one(
                connection,
                """
                select pg_catalog.current_setting('search_path'), current_user, coalesce((
                  select pg_catalog.substr(setting, pg_catalog.strpos(setting, '=') + 1)
                    from pg_catalog.pg_db_role_setting s, pg_catalog.unnest(s.setconfig) setting
                   where s.setrole in (0, (select oid from pg_catalog.pg_roles where rolname = session_user))
                     and s.setdatabase in (
                           0, (select oid from pg_catalog.pg_database where datname = pg_catalog.current_database()))
                     and setting ilike 'timezone=%'
                   order by s.setrole = 0, s.setdatabase = 0 limit 1), ''),
                  extract(epoch from pg_catalog.pg_conf_load_time())""",
                row -> new Session(row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
        return new WriteSettings(
                withoutOwnSchema(session), session.timeZone().isEmpty() ? serverZone(session) : session.timeZone());
    }

    /** For the rest of the connection's open transaction. */
    public void apply(Connection connection) throws SQLException {
        var settings = read(connection);
        Sql.update(connection, "select " + WriteSettings.SET, settings.searchPath(), settings.timeZone());
    }

    private String serverZone(Session session) {
        return serverZones.get(session.configuredAt(), unknown -> {
            try {
                return ServerZone.of(url);
            } catch (SQLException failure) {
                throw new DatabaseException(failure);
            }
        });
    }

    private static String withoutOwnSchema(Session session) {
        return PATH_ITEM
                .matcher(session.searchPath())
                .results()
                .map(MatchResult::group)
                .filter(item ->
                        !item.replace("\"", "").replace("$user", session.role()).equals(OWN_SCHEMA))
                .collect(Collectors.joining(", "));
    }
}
