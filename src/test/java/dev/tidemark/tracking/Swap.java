package dev.tidemark.tracking;

import dev.tidemark.testing.TestDatabase;
import java.util.List;

/** The ways in which migrations replace the table {@code @t} by a copy. Each step is a transaction. */
enum Swap {
    DROP_AND_RENAME(
            "create table @t_new (like @t including all)",
            "insert into @t_new table @t",
            "drop table @t; alter table @t_new rename to t"),
    IN_ONE_TRANSACTION("""
            create table @t_new (like @t including all); insert into @t_new table @t;
            alter table @t rename to t_old; alter table @t_new rename to t; drop table @t_old"""),
    RENAME_STEP_BY_STEP(
            "create table @t_new (like @t including all); insert into @t_new table @t",
            "alter table @t rename to t_old",
            "alter table @t_new rename to t",
            "drop table @t_old"),
    RENAME_AND_CREATE(
            "alter table @t rename to t_old; create table @t (like @t_old including all); insert into @t table @t_old",
            "drop table @t_old"),

    /** It replays writes from an audit table, and gives the copy the original's triggers, Tidemark's among them. */
    PG_OSC(
            "create table @pgosc_at_t_1 (at_id serial primary key, operation text, like @t)",
            "insert into @pgosc_at_t_1 select nextval('@pgosc_at_t_1_at_id_seq'), 'UPDATE', * from @t",
            "create table @pgosc_st_t_1 (like @t including all)",
            "set transaction isolation level serializable; insert into @pgosc_st_t_1 table @t",
            """
            do $$
            declare
              triggers text := (select string_agg(pg_get_triggerdef(oid), ';') from pg_trigger where tgrelid = '@t'::regclass);
            begin
              alter table @t rename to pgosc_op_table_t;
              alter table @pgosc_st_t_1 rename to t;
              execute coalesce(triggers, '');
            end $$""",
            "drop table @pgosc_at_t_1; drop table @pgosc_op_table_t");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> steps;

    Swap(String... steps) {
        this.steps = List.of(steps);
    }

    void run(TestDatabase db, String schema, Runnable afterEachStep) {
        for (String step : steps) {
            db.execute(step.replace("@", schema + "."));
            afterEachStep.run();
        }
    }
}
