package dev.tidemark.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Everyday migrations, spelled as the tools spell them, end no history. */
@QuarkusTest
class FrameworkMigrationsTest extends MigrationCase {
    private static final String ORDERS = """
            create type @"Role" as enum ('USER', 'ADMIN');
            create table @t (id int primary key, v varchar(20), n int, price numeric(8, 2), at timestamp(6),
                             role @"Role" default 'USER', roles @"Role"[], scores int[], code uuid);
            insert into @t select id, 'v', -id, 1.5, '2027-01-02 09:30:00.12', 'ADMIN', '{USER}', '{1,null}', md5('a')::uuid
              from generate_series(1, 3) id""";

    private static final String PARTITIONED = """
            create table @t (id int primary key, v text) partition by range (id);
            create table @t_p0 partition of @t for values from (0) to (10);
            create table @t_p10 partition of @t for values from (10) to (20); insert into @t values (11, 'a')""";

    /** pg_partman makes each table first, and then attaches it, from inside a function. */
    private static final String PREMAKE = """
            do $$ begin
              execute 'CREATE TABLE @t_p20 (LIKE @t INCLUDING COMMENTS INCLUDING CONSTRAINTS INCLUDING DEFAULTS INCLUDING GENERATED INCLUDING STORAGE)';
              execute 'ALTER TABLE @t ATTACH PARTITION @t_p20 FOR VALUES FROM (''20'') TO (''30'')';
            end $$""";

    static List<Arguments> migrations() {
        return List.of(
                arguments("Django AddField", """
                        ALTER TABLE @"t" ADD COLUMN "archived" boolean DEFAULT false NOT NULL;
                        ALTER TABLE @"t" ALTER COLUMN "archived" DROP DEFAULT"""),
                arguments("Django AddField with auto_now_add, then BigAutoField", """
                        ALTER TABLE @"t" ADD COLUMN "created" timestamp with time zone DEFAULT '2027-01-02T09:30:00+00:00'::timestamptz NOT NULL;
                        ALTER TABLE @"t" ALTER COLUMN "created" DROP DEFAULT;
                        ALTER TABLE @"t" ALTER COLUMN "id" TYPE bigint USING "id"::bigint"""),
                arguments("Django AlterField", """
                        ALTER TABLE @"t" ALTER COLUMN "v" TYPE varchar(200);
                        ALTER TABLE @"t" ALTER COLUMN "v" TYPE text USING "v"::text;
                        ALTER TABLE @"t" ALTER COLUMN "price" TYPE numeric(12, 4);
                        ALTER TABLE @"t" ALTER COLUMN "n" TYPE varchar(50) USING "n"::varchar(50);
                        ALTER TABLE @"t" ALTER COLUMN "scores" TYPE bigint[] USING "scores"::bigint[]"""),
                arguments("Rails add_timestamps and rename_column", """
                        ALTER TABLE @"t" ADD "created_at" timestamp(6) DEFAULT CURRENT_TIMESTAMP NOT NULL, ADD "settings" jsonb DEFAULT '{"a": [1]}';
                        ALTER TABLE @"t" RENAME COLUMN "v" TO "title\""""),
                arguments("Rails change_column", """
                        ALTER TABLE @"t" ALTER COLUMN "n" TYPE decimal(10,2) USING CAST("n" AS decimal(10,2)), ALTER COLUMN "n" SET DEFAULT 0;
                        ALTER TABLE @"t" ALTER COLUMN "n" TYPE decimal;
                        ALTER TABLE @"t" ALTER COLUMN "role" TYPE character varying, ALTER COLUMN "role" DROP DEFAULT"""),
                arguments("Rails' move to timestamptz", """
                        SET LOCAL timezone = 'UTC'; ALTER TABLE @"t" ALTER COLUMN "at" TYPE timestamptz"""),
                arguments("Prisma AlterEnum", """
                        CREATE TYPE @"Role_new" AS ENUM ('ADMIN', 'GUEST', 'USER');
                        ALTER TABLE @"t" ALTER COLUMN "role" DROP DEFAULT;
                        ALTER TABLE @"t" ALTER COLUMN "role" TYPE @"Role_new" USING ("role"::text::@"Role_new");
                        ALTER TABLE @"t" ALTER COLUMN "roles" TYPE @"Role_new"[] USING ("roles"::text::@"Role_new"[]);
                        ALTER TYPE @"Role" RENAME TO "Role_old"; ALTER TYPE @"Role_new" RENAME TO "Role"; DROP TYPE @"Role_old";
                        ALTER TABLE @"t" ALTER COLUMN "role" SET DEFAULT 'USER'"""),
                arguments("Prisma AlterTable", """
                        ALTER TABLE @"t" DROP CONSTRAINT "t_pkey",
                        ADD COLUMN     "note" TEXT,
                        ADD COLUMN     "updatedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
                        ADD COLUMN     "tags" TEXT[] DEFAULT ARRAY['a,b']::TEXT[],
                        ALTER COLUMN "id" SET DATA TYPE BIGINT,
                        ADD CONSTRAINT "t_pkey" PRIMARY KEY ("id")"""),
                arguments("A Flyway script", """
                        -- V7: alter n type int using 0
                        alter table if exists only @t add column if not exists status text not null default 'it''s, new';
                        do $$ begin alter table @t /* wider */ alter N type INT8 using (n::bigint); end $$;
                        alter table @t add rank int default 3; alter table @t alter rank type numeric(5, 1), alter code type text;
                        alter table @t alter id type text"""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("migrations")
    void pastStatesAndNetChangesGoOn(String tool, String migration) {
        var t = track(ORDERS);
        var start = t.copy();
        t.run("update @t set price = 2 where id = 1");
        var before = t.copy();

        t.run("begin; " + migration + "; commit");
        var after = t.copy();
        t.run("update @t set price = 1.5 where id::int = 1; update @t set price = 3 where id::int = 2");
        var end = t.copy();

        assertThat(t.resets()).isEmpty();
        assertThat(List.of(start, before, after))
                .allMatch(copy -> t.unknownInPast(copy).isEmpty());
        // Row 1 is as it began, so its first entry must have been brought to the new columns exactly.
        assertThat(t.netChanges(start)).singleElement().satisfies(item -> {
            assertThat(item.get("before")).isEqualTo(after.rows().get(1));
            assertThat(item.get("after")).isEqualTo(end.rows().get(1));
            assertThat(item.get("changed")).hasToString("[\"price\"]");
        });
    }

    @Test
    void emptyPartitionsComeAndGoWithoutAReset() {
        var t = track(PARTITIONED);
        var before = t.copy();
        var synced = t.get("/v1/sync").ok().get("next").asText();

        t.run(PREMAKE);
        t.run("ALTER TABLE @t DETACH PARTITION @t_p0; DROP TABLE @t_p0; DROP TABLE @t_p20");

        assertThat(t.ops()).containsExactly("ddl", "ddl", "ddl");
        assertThat(t.unknownInPast(before)).isEmpty();
        assertThat(t.get("/v1/sync", "since", synced).items()).isEmpty();
    }

    @Test
    void aPartitionThatHasGotRowsIsNoLongerEmpty() {
        var t = track(PARTITIONED);
        t.run(PREMAKE);

        try (var migration = db.begin()) {
            migration.execute(t.sql("comment on table @t is 'describes the partition while it is empty'"));
            t.run("insert into @t values (21, 'b')");
            migration.commit();
        }
        t.run("drop table @t_p20");

        assertThat(t.resets()).containsExactly("partitions_changed");
    }

    @Test
    void aPartitionThatWasEmptiedAndVacuumedGoesWithoutAReset() {
        var t = track(PARTITIONED);
        var before = t.copy();
        t.run("delete from @t");
        // Another test's transaction may keep a vacuum from removing the row.
        await().until(() -> {
            t.run("vacuum @t_p10");
            return db.strings(t.sql("select pg_relation_size('@t_p10')")).equals(List.of("0"));
        });
        // Spares the wait for the next comparison of the catalogs.
        t.run("select tidemark.note(0, 'DOUBT', '{}')");
        assertThat(t.ops()).containsExactly("delete");

        t.run("drop table @t_p10");

        assertThat(t.ops()).containsExactly("ddl");
        assertThat(t.unknownInPast(before)).isEmpty();
    }

    @Test
    void aPremadePartitionLeavesNoGapInItsTrackedSchema() {
        var t = track(PARTITIONED);
        String schema = t.table.schema();
        api.put("/v1/schemas/" + schema, "{}").ok();
        String start = api.readerFromNow("schema", schema).token();

        t.run(PREMAKE + "; insert into @t values (21, 'b')");

        var page = api.get("/v1/net-changes", "schema", schema, "since", start).ok();
        assertThat(page.get("items")).hasSize(1);
        assertThat(page.get("gaps")).isEmpty();
    }
}
