create or replace function tidemark.ignores_search_path(p_relation oid) returns boolean
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- False if a column of p_relation may print by search_path, as regclass does, or if p_relation is null.
-- Declared immutable so that the planner folds it; see capture_images.
begin
  -- Most tables have only these types, which spares a new connection the planning of types_of.
  if not exists (
    select from pg_attribute
     where attrelid = p_relation and attnum > 0 and not attisdropped
       and atttypid <> all ('{int4,text,int8,varchar,timestamptz,bool,uuid,numeric,jsonb,json,date,timestamp,int2,float8,
                              float4,bpchar,bytea,text[]}'::regtype[]::oid[])) then
    return p_relation is not null;
  end if;
  return not exists (
    select from tidemark.types_of(p_relation) used
     where (select typnamespace = 'pg_catalog'::regnamespace and starts_with(typname, 'reg') from pg_type where oid = used));
end $$;
