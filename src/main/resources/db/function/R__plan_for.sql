create or replace function tidemark.plan_for(p_relation oid) returns boolean
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Whether a configuration document asked in advance that a table of p_relation's name be tracked. Null if none names it.
begin
  return (select options is not null
            from pg_class c
            join pg_namespace n on n.oid = c.relnamespace
            join tidemark.planned_table on schema_name = nspname and table_name = relname
           where c.oid = p_relation);
end $$;
