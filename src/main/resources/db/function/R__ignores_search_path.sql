create or replace function tidemark.ignores_search_path(p_row anyelement) returns boolean
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- False if a column of p_row's table may print by search_path, as regclass does. Folded like relation_of.
declare
  v_relation oid := tidemark.relation_of(p_row);
begin
  return v_relation is not null and not exists (
    select from pg_type
     where oid in (select tidemark.types_of(v_relation))
       and typnamespace = 'pg_catalog'::regnamespace and starts_with(typname, 'reg'));
end $$;
