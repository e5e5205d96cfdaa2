create or replace function tidemark.attached_id(p_relation oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The table id in p_relation's own row trigger, or null if it has none.
begin
  return (select min(tidemark.table_id_of(tgargs)) from pg_trigger
           where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0);
end $$;
