create or replace function tidemark.capture_existing_rows(p_table_id integer, p_relation regclass) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Logs p_relation's rows as inserts. CREATE TABLE AS writes them before a trigger can exist.
begin
  execute format($sql$
    insert into tidemark.intake (xid, seq, at, relation, new_tid, source, actor, context, db_user, db_role, new_row)
    select pg_current_xact_id(), nextval('tidemark.intake_order'), clock_timestamp(), $1, created.ctid,
           (select tidemark.source_of(null::%1$s, $1, $2)),
           current_setting('tidemark.actor', true), current_setting('tidemark.context', true),
           session_user, current_setting('role'), tidemark.pinned_image(created.*)
      from only %1$s created$sql$, p_relation)
  using p_relation::oid, p_table_id;
end $$;
