create or replace function tidemark.known_id(p_relation oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The id under which p_relation is or was tracked, with or without its triggers, or null.
begin
  return coalesce(tidemark.attached_id(p_relation), (
    select max(s.table_id)
      from pg_class c
      join pg_namespace n on n.oid = c.relnamespace
      join tidemark.table_state s on s.relation = c.oid or (s.schema_name = n.nspname and s.table_name = c.relname)
     where c.oid = p_relation
       and case when s.relation = c.oid or s.table_name = c.relname
             then tidemark.locate(s.table_id, tidemark.home()) = c.oid end));
end $$;
