create or replace function tidemark.capture_existing_rows(p_table_id integer, p_relation regclass) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Logs p_relation's rows as inserts. CREATE TABLE AS writes them before a trigger can exist.
begin
  execute format($sql$
    insert into tidemark.intake
    select pg_current_xact_id(),
           tidemark.capture($1, null, created.ctid, (select tidemark.current_source(null::%1$s, $1, $2)),
                            tidemark.pinned_images(null, created.*))
      from only %1$s created$sql$, p_relation)
  using p_relation::oid, p_table_id;
end $$;
