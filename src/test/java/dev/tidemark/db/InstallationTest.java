package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.StartupRefusal;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks and installs the schema in fresh databases, as start-up does. */
@QuarkusTest
class InstallationTest {
    @Inject
    TestDatabase db;

    @Inject
    Migrations migrations;

    @Test
    void replicasMayMigrateTogether() {
        var fresh = db.createDatabase();

        Stream.generate(() -> CompletableFuture.runAsync(() -> migrate(fresh), task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(fresh.strings("select script from tidemark.flyway_schema_history"))
                .contains("db/migration/V1__access.sql")
                .doesNotHaveDuplicates();
        assertThat(fresh.strings("select relname from pg_class where relnamespace = 'public'::regnamespace"))
                .isEmpty();
    }

    @Test // G7
    void defaultPrivilegesOpenNothingButAnAdminsGrantOnTheViewLasts() {
        var fresh = db.createDatabase();
        var reporting = db.createRole();
        for (var kind : new String[] {"tables", "sequences", "functions"}) {
            fresh.execute("alter default privileges grant all on " + kind + " to " + reporting);
        }
        var reachable = """
                select relname::text from pg_class where relnamespace = 'tidemark'::regnamespace and relacl::text ~ ?
                union all
                select proname from pg_proc
                 where pronamespace = 'tidemark'::regnamespace and has_function_privilege(?, oid, 'execute')
                   and proname <> 'capture_row'
                """;

        migrate(fresh);
        assertThat(fresh.strings(reachable, reporting, reporting)).isEmpty();

        fresh.execute("grant select on tidemark.changes, tidemark.api_key to " + reporting);
        migrate(fresh);
        assertThat(fresh.strings(reachable, reporting, reporting)).containsExactly("changes");
    }

    @Test
    void refusesASchemaFromANewerBuild() {
        var fresh = db.createDatabase();
        migrate(fresh);
        fresh.execute("""
                insert into tidemark.flyway_schema_history
                values (9999, '9999', 'later', 'SQL', 'V9999__later.sql', 1, 'postgres', now(), 1, true)
                """);

        assertThatThrownBy(() -> migrate(fresh))
                .isInstanceOf(StartupRefusal.class)
                .hasMessageContaining("newer Tidemark");
    }

    @Test
    void namesTheGrantThatIsMissingAndWorksWithIt() {
        var fresh = db.createDatabase();
        var role = db.createRole();
        var grant = "GRANT CREATE ON DATABASE " + fresh.name() + " TO " + role + ";";

        assertRefused(fresh.as(role).url(), grant);

        fresh.execute(grant);
        Preflight.check(DatabaseUrl.parse(fresh.as(role).url()));
        migrate(fresh.as(role));
        assertRefused(fresh.as(db.createRole()).url(), "The schema tidemark belongs to " + role);
    }

    @Test
    void namesWhatIsWrongWithTheDatabase() {
        for (var encoding : new String[] {"SQL_ASCII", "WIN1252"}) {
            var name = TestDatabase.uniqueName("d");
            db.execute("create database " + name + " template template0 encoding '" + encoding + "'");
            assertRefused(db.url().replace(db.name(), name), "is in " + encoding);
        }
        assertRefused(db.url().replace(db.name(), "absent"), "Create that database");
        assertRefused(db.as("nobody_here").url(), "Check the user");
    }

    private static void assertRefused(String url, String fix) {
        assertThatThrownBy(() -> Preflight.check(DatabaseUrl.parse(url)))
                .isInstanceOf(StartupRefusal.class)
                .hasMessageContaining(fix);
    }

    private void migrate(TestDatabase database) {
        try (var session = database.begin()) {
            session.call(connection -> {
                migrations.migrate(connection);
                return true;
            });
        }
    }
}
