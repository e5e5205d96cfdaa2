package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.problem.ErrorCode;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class DatabaseTest {
    @Inject
    Database database;

    @Inject
    TestDatabase db;

    @Test
    void workThatThrowsLeavesNothingBehind() {
        var table = db.createTable("id int");
        Work<Void> failing = connection -> {
            Sql.execute(connection, "insert into " + table + " values (1)");
            throw new IllegalStateException("after the insert");
        };
        Work<Void> failingInItsOwnTransaction = connection -> {
            connection.setAutoCommit(false);
            return failing.run(connection);
        };

        assertThatThrownBy(() -> database.transaction(failing)).hasMessage("after the insert");
        assertThatThrownBy(() -> database.catalogTransaction(failing)).hasMessage("after the insert");
        assertThatThrownBy(() -> database.sealing(failingInItsOwnTransaction)).hasMessage("after the insert");

        boolean autoCommit = database.sealing(connection -> connection.getAutoCommit());
        assertThat(autoCommit).isTrue();
        assertThat(db.number("select count(*) from " + table)).isZero();
    }

    @Test
    void aSnapshotDoesNotSeeLaterCommits() {
        var table = db.createTable("id int");
        Work<Long> count = connection -> Sql.one(connection, "select count(*) from " + table, row -> row.getLong(1));

        var counts = database.snapshot(connection -> {
            long before = count.run(connection);
            db.insert(table, 1);
            return List.of(before, count.run(connection));
        });

        assertThat(counts).containsExactly(0L, 0L);
    }

    @Test
    void aFailureQuotesNoValues() {
        var table = db.createTable("v text primary key");
        db.insert(table, "private");

        for (var sql : List.of("insert into " + table + " values ('private')", "select v::int from " + table)) {
            assertThatThrownBy(() -> database.catalogTransaction(connection -> Sql.update(connection, sql)))
                    .isInstanceOf(DatabaseException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("private");
        }
    }

    @Test
    void aLockTimeoutCanBeRetried() {
        var table = db.createTable("id int");
        try (var holder = db.begin()) {
            holder.execute("lock " + table);

            var failure = catchThrowableOfType(
                    DatabaseException.class,
                    () -> database.transaction(connection -> Sql.update(connection, "lock " + table + " nowait")));

            assertThat(failure.code()).isEqualTo(ErrorCode.UNAVAILABLE);
            assertThat(failure.sqlState()).isEqualTo("55P03");
        }
    }

    @Test
    void bindsArraysInstantsAndNull() {
        String bound = database.autoCommit(connection -> Sql.one(
                connection,
                "select concat_ws(' ', ?, ?, ?, extract(epoch from ?::timestamptz)::int, ?::text)",
                row -> row.getString(1),
                new long[] {1, 2},
                new String[] {"a"},
                new byte[] {1},
                Instant.ofEpochSecond(5),
                null));

        assertThat(bound).isEqualTo("{1,2} {a} \\x01 5");
    }

    @Test // G7, and G5 under a publication of all tables.
    void theSchemaIsClosedToOthersAndEveryTableHasAReplicaIdentity() {
        assertThat(db.strings("""
                select proname from pg_proc
                 where pronamespace = 'tidemark'::regnamespace and has_function_privilege(?, oid, 'execute')
                   and proname not in ('capture_row', 'capture_truncate', 'assembled')
                """, db.createRole())).isEmpty();
        assertThat(db.strings("""
                select relname from pg_class c
                 where relnamespace = 'tidemark'::regnamespace and relkind = 'r' and relreplident not in ('f', 'i')
                   and not exists (select from pg_index where indrelid = c.oid and indisprimary)
                """)).isEmpty();
    }
}
