package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.Sql;
import dev.tidemark.testing.Fuzz;
import io.quarkus.test.junit.QuarkusTest;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A ddl entry holds its own statement and nothing of the string around it. */
@QuarkusTest
class StatementTextTest extends CaptureCase {
    @Test
    void picksEachStatementOutOfAScript() throws SQLException {
        var reader = api.track(t).readerFromNow();
        sendAsOneString("""
                -- first; a comment with hunter2
                alter table @t add a text default null; create role ROLE password 'hunter2;';
                create table @untracked (id int); alter table @untracked add "x;" text default E'\\\\'';hunter2';
                /* alter table @t /* nested; */ hunter2 */ alter table @t add b int;
                select $q$ ; alter table hunter2 $$ $q$;
                do $$ begin execute 'alter table @t add c int'; execute 'select ''hunter2''; drop index @missing'; exception
                  when undefined_object then execute 'select ''hunter2''; alter table @t add d int'; end $$;
                commit; ALTER TABLE @t
                  drop a; create unique index by_b on @t (b); drop index @by_b""".replace("ROLE", schema));

        assertThat(reader.poll())
                .extracting(entry -> entry.get("statement").asText().replace(schema + ".", ""))
                .containsExactly(
                        "alter table t add a text default null",
                        "alter table t add b int",
                        "alter table t add d int",
                        "ALTER TABLE t\n  drop a",
                        "create unique index by_b on t (b)",
                        "drop index by_b");
    }

    @Test
    void givesNoTextRatherThanANeighbours() throws SQLException {
        var reader = api.track(t).readerFromNow();
        sendAsOneString("begin; alter table @t add a text default 'hunter2'; rollback; alter table @t add b int");

        assertThat(reader.poll()).singleElement().satisfies(entry -> {
            assertThat(entry.get("command").asText()).isEqualTo("ALTER TABLE");
            assertThat(entry.hasNonNull("statement")).isFalse();
        });
    }

    @Test
    void splitsWhereItShouldOrNotAtAll() {
        var pieces = List.of(
                "'a;''b'",
                "E'\\';'",
                "e'\\\\'",
                "'\\'",
                "\"x;\"\"\"",
                "$$;'$$",
                "$a$;$$;$a$",
                "/* ; /* ' */ ; */",
                "-- ;'\n",
                "a$b",
                "$1",
                "1-2",
                "2*3/4",
                "é",
                "''");
        Fuzz.run(300, random -> {
            var statements = new ArrayList<String>();
            for (int left = random.nextInt(4); left >= 0; left--) {
                statements.add(random.ints(random.nextInt(5), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining(" ", "select ", " end")));
            }
            assertThat(db.strings("select unnest(tidemark.split_statements(?))", String.join("; -- ;\n", statements)))
                    .isEqualTo(statements);
        });
        assertThat(db.string("select tidemark.split_statements('select $$ a; b')"))
                .isNull();
    }

    @Test // G5: splitting it for each statement would make a long migration quadratic.
    void splitsAScriptOnceAndTrustsNoOtherAnswer() {
        String spans = "select tidemark.statement_spans('drop table a; select 1; drop table bb', 'DROP TABLE')::text";
        try (var session = db.begin()) {
            session.execute("set local track_functions = 'pl'");
            assertThat(List.of(session.string(spans), session.string(spans))).containsOnly("{1,12,25,13}");
            assertThat(session.number("select pg_stat_get_xact_function_calls('tidemark.split_statements'::regproc)"))
                    .isEqualTo(1);

            session.execute("""
                    select set_config(name, replace(current_setting(name), '{1,', '{15,'), true)
                      from (values ('tidemark.spans_drop_table')) kept (name)""");
            assertThat(session.string(spans)).isEqualTo("{1,12,25,13}");
        }
    }

    /** The driver's usual protocol would split the string itself. */
    private void sendAsOneString(String script) throws SQLException {
        try (var connection = DriverManager.getConnection(db.jdbcUrl() + "&preferQueryMode=simple")) {
            Sql.execute(connection, sql(script));
        }
    }
}
