create or replace function tidemark.plain_relation_of(p_row anyelement) returns oid
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- Like relation_of, but null if a column prints by search_path, as regclass does.
declare
  v_relation oid := tidemark.relation_of(p_row);
begin
  return case when not exists (
    select from pg_type
     where oid in (select tidemark.types_of(v_relation))
       and typnamespace = 'pg_catalog'::regnamespace and starts_with(typname, 'reg')) then v_relation end;
end $$;
