package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;

/** The space that updates of one column take, indexes included, beside the usual jsonb audit table. */
public final class LogBytes {
    private static final String AUDIT_TABLE = """
            create table audit (
              version bigint, committed_at timestamptz, position int, table_id int, op "char", row_id uuid,
              old_row jsonb, new_row jsonb, actor text, db_user text, primary key (version, position));
            create index on audit (table_id, version, position);
            create index on audit (row_id, version, position);
            create function audit() returns trigger language plpgsql as $$ begin
              insert into audit values (pg_current_xact_id()::text::bigint, now(), new.id, 1, 'U', md5(new.id::text)::uuid,
                                        to_jsonb(old), to_jsonb(new), null, session_user);
              return null;
            end $$;
            create trigger audit after update on sized for each row execute function audit()""";

    private LogBytes() {}

    public static void run(Bench bench) throws Exception {
        int rows = bench.scaled(50_000);
        Service service = bench.rig().service();
        Session sql = service.sql();
        var items = Items.create(sql, "sized");
        items.insert(1, rows);
        sql.run(AUDIT_TABLE);
        service.track(items.name());
        long version = service.seal();
        items.updateInTransactions(1, rows);
        service.catchUp();

        // The shared log grows in steps that depend on what it already holds, so these entries are measured in a copy.
        sql.run("""
                create table sized_log (like tidemark.log including all);
                create table sized_commit (like tidemark.commit including all);
                insert into sized_log select * from tidemark.log where version > %1$d order by version, position;
                insert into sized_commit select * from tidemark.commit where version > %1$d order by version""".formatted(version));
        Check.count("log entries", rows, sql.number("select count(*) from sized_log"));
        Check.count("audit rows", rows, sql.number("select count(*) from audit"));
        double ours = sql.number("select pg_total_relation_size('sized_log') + pg_total_relation_size('sized_commit')");
        ours += sql.number("""
                select (select sum(pg_column_size(s)) from tidemark.chain_segment s where last_version > %1$d)
                     + (select sum(pg_column_size(t)) from tidemark.tally t where last_version > %1$d)""".formatted(version));
        double theirs = sql.number("select pg_total_relation_size('audit')");
        bench.report()
                .compare(
                        "Log bytes per update of one column",
                        "B",
                        ours / rows,
                        "`jsonb` audit table",
                        theirs / rows,
                        Target.atMost(0.6));
    }
}
