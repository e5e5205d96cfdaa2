package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidemark.problem.StartupRefusal;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void defaultPrivilegesOpenNothingButAnAdminsGrantToReadLasts() {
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
                   and proname not in ('capture_row', 'capture_truncate', 'assembled')
                """;

        migrate(fresh);
        assertThat(fresh.strings(reachable, reporting, reporting)).isEmpty();

        fresh.execute("grant select on tidemark.changes to " + reporting);
        fresh.execute("grant insert, delete on tidemark.api_key to " + reporting);
        fresh.execute("grant select on tidemark.log to public");
        migrate(fresh);
        assertThat(fresh.strings(reachable, reporting, reporting)).containsExactly("changes");
        assertThat(fresh.string("select has_table_privilege(?, 'tidemark.log', 'select')", reporting))
                .isEqualTo("f");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select tidemark.grant_backup('@')",
                "grant usage on schema tidemark to @; grant select on all tables in schema tidemark to @"
            })
    void aBackupRoleKeepsItsRightAndGetsTheTablesOfAnUpgrade(String grant) {
        var fresh = db.createDatabase();
        var backup = db.createRole();
        migrate(fresh);
        fresh.execute(grant.replace("@", backup));
        fresh.execute("create table tidemark.later (id serial primary key)");

        migrate(fresh);

        assertThat(fresh.as(backup).strings("""
                select distinct has_table_privilege(oid, 'select') and not has_table_privilege(oid, 'insert, update, delete')
                  from pg_class where relnamespace = 'tidemark'::regnamespace and relkind in ('r', 'S')""")).containsExactly("t");
    }

    @Test
    void theFirstInstallRefusesAPublicationOfAllTables() {
        var fresh = db.createDatabase();
        var url = DatabaseUrl.parse(fresh.url());
        fresh.execute("create table t (id int primary key); create publication listed for table t");
        Preflight.check(url, false);
        fresh.execute("create publication warehouse for all tables");

        assertRefused(fresh.url(), "The publication warehouse is FOR ALL TABLES");
        assertRefused(fresh.url(), "TIDEMARK_ALLOW_PUBLICATION=true");

        Preflight.check(url, true);
        migrate(fresh);
        Preflight.check(url, false);
    }

    @Test // PostgreSQL refuses to update or delete a published row that has no replica identity.
    void everyTableOfOursCanBePublished() {
        assertThat(db.strings("""
                select relname from pg_class c
                 where relnamespace = 'tidemark'::regnamespace and relkind = 'r' and relpersistence = 'p' and relreplident <> 'f'
                   and not exists (select from pg_index where indrelid = c.oid and (indisprimary or indisreplident))""")).isEmpty();
    }

    @Test // G5
    void anUpgradeThatWaitsForAnOpenWriterLetsOthersWrite() {
        var fresh = db.createDatabase();
        migrate(fresh);
        fresh.execute("delete from tidemark.flyway_schema_history where script like '%skip_replicated_changes%'");
        var write = "lock table tidemark.intake in row exclusive mode";

        try (var open = fresh.begin();
                var other = fresh.begin()) {
            open.execute(write);
            var upgrade = CompletableFuture.runAsync(() -> migrate(fresh), task -> new Thread(task).start());
            await().until(() -> upgrade.isDone()
                    || fresh.number(
                                    "select count(*) from pg_locks where relation = 'tidemark.intake'::regclass and not granted")
                            > 0);
            other.execute("set local lock_timeout = '30s'; " + write);
            assertThat(upgrade).isNotDone();

            other.commit();
            open.commit();
            upgrade.join();
        }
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
        Preflight.check(DatabaseUrl.parse(fresh.as(role).url()), false);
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
        assertThatThrownBy(() -> Preflight.check(DatabaseUrl.parse(url), false))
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
