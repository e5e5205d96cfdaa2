create or replace function tidemark.skip_reason(p_relation oid, p_options jsonb, p_new boolean) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Why a schema with p_options leaves out p_relation though it could be tracked, or null if it does not.
-- p_new says that the table came after the schema was tracked.
declare
  v_table pg_class;
  v_columns text[] := array(
    select attname::text from pg_attribute where attrelid = p_relation and attnum > 0 and not attisdropped);
begin
  select * into v_table from pg_class where oid = p_relation;
  return coalesce(
    (select format('%s is false in the configuration.', p_relation::regclass) where not tidemark.plan_for(p_relation)),

    (select format('%s is in excludeTables.', p_relation::regclass)
       from jsonb_array_elements_text(p_options -> 'excludeTables') listed
      where v_table.relname::text ilike replace(regexp_replace(listed, '([\\%_])', '\\\1', 'g'), '*', '%') collate "default"
      limit 1),

    -- A migration's copy of an excluded table, or the table itself, renamed to make way for that copy.
    (select format('%s looks like a copy of %I, which is in excludeTables.', p_relation::regclass, listed)
       from jsonb_array_elements_text(p_options -> 'excludeTables') listed
      where p_new and strpos('_' || v_table.relname || '_', '_' || listed || '_') > 0
        and (select count(*) = 0 or 4 * count(*) filter (where attname::text = any (v_columns)) >= 3 * count(*)
               from pg_class original join pg_attribute on attrelid = original.oid and attnum > 0 and not attisdropped
              where original.relnamespace = v_table.relnamespace and original.relname = listed::name)
      limit 1),

    (select format('%s belongs to the extension %I.', p_relation::regclass, extname)
       from pg_depend join pg_extension e on e.oid = refobjid
      where classid = 'pg_class'::regclass and objid = p_relation and deptype = 'e'),

    (select format('The key of %s is secret. Name %I in keepColumns to track it anyway.', p_relation::regclass, attname)
       from pg_constraint join pg_attribute on attrelid = conrelid and attnum = any (conkey)
      where conrelid = p_relation and contype = 'p'
        and tidemark.describe_type(atttypid) ->> 'kind' in ('text', 'bytea')
        and tidemark.is_secret_name(attname::text collate "default", v_table.relname::text collate "default", v_columns)
        and not (coalesce(p_options -> 'keepColumns', '[]') || coalesce(p_options -> 'includeColumns', '[]')) ? attname
      limit 1));
end $$;
