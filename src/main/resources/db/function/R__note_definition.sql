create or replace function tidemark.note_definition(p_table_id integer, p_relation oid, p_locked boolean, p_details jsonb)
returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Notes a schema change with the definition that it left. p_locked says that the statement holds a lock
-- on the table. Without one, or with a snapshot that has missed a change to the table, the definition
-- may be older than one that is sealed before it, so the sealer takes only part of it.
begin
  perform tidemark.note(p_table_id, 'DDL', p_details || jsonb_build_object(
    'definition', tidemark.describe_table(p_table_id, p_relation),
    'current', p_locked and (
      current_setting('transaction_isolation') = 'read committed'
      or not exists (select from pg_class where oid = p_relation and xmax <> '0'
                     union all
                     select from pg_attribute where attrelid = p_relation and xmax <> '0'))));
end $$;
