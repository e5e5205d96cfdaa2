create or replace function tidemark.is_newcomer(p_relation oid) returns boolean
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Whether p_relation, which has no id yet, is to be tracked without being asked for: its schema is tracked and does not
-- skip it, a configuration document names it, or it has taken the name of a tracked table that was renamed.
declare
  v_schema name;
  v_name name;
begin
  if tidemark.plan_for(p_relation) is not null then
    return tidemark.plan_for(p_relation);
  end if;
  select nspname, relname into v_schema, v_name
    from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = p_relation;
  return exists (select from tidemark.tracked_schema
                  where name = v_schema::text and case when wanted then tidemark.skip_reason(p_relation, options, true) is null end)
      or exists (select from tidemark.tracked_table
                  where wanted and id in (
                    select table_id from tidemark.former_name
                     where schema_name = v_schema and table_name = v_name and successor_id is null
                    union all
                    -- The rename is not sealed yet.
                    select table_id from tidemark.table_state
                     where schema_name = v_schema and table_name = v_name and status <> 'DROPPED'));
end $$;
