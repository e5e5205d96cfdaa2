create or replace function tidemark.note_drops(p_tag text, p_context text, p_ordinal integer) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- At sql_drop: notes a DROP statement once for each tracked table that lost something by it.
-- The arguments are describe_statement's.
declare
  v_dropped int8[] := array(
    select objid::int8 from pg_event_trigger_dropped_objects()
     where object_type in ('table', 'index') and not is_temporary);
  v_table record;
  v_details jsonb;
begin
  for v_table in
    with part as (
      select object_type, address_names,
             (select c.oid from pg_class c join pg_namespace n on n.oid = c.relnamespace
               where n.nspname = address_names[1]::name and c.relname = address_names[2]::name) as relation
        from pg_event_trigger_dropped_objects()
       where object_type in ('table column', 'table constraint', 'trigger', 'policy', 'rule') and not is_temporary
    ), concerned (table_id, relation) as (
      select tidemark.known_id(root), root
        from part, coalesce(pg_partition_root(relation)::oid, relation) root where root is not null
      union
      -- The table is gone from the catalogs by now, but the names of its triggers say which it was.
      select substring(address_names[3] from '^tidemark_([0-9]{1,9})_')::integer, null
        from part where object_type = 'trigger' and relation is null
    )
    select table_id, coalesce(min(relation), tidemark.locate(table_id, tidemark.home())) as relation,
           min(relation) is null as by_name
      from concerned where table_id is not null group by table_id order by table_id
  loop
    -- Anybody can give a trigger such a name, so the sealer checks what was dropped.
    v_details := tidemark.describe_statement(p_tag, p_context, p_ordinal)
      || jsonb_build_object('relations', case when v_table.by_name then v_dropped end);
    if v_table.relation is null then
      perform tidemark.note(v_table.table_id, 'DROP', v_details);
    else
      perform tidemark.note_definition(v_table.table_id, v_table.relation, true, v_details);
    end if;
  end loop;

  -- A dropped column may have been a field of a tracked table's values.
  if exists (select from pg_event_trigger_dropped_objects() where objsubid <> 0 and not is_temporary) then
    perform tidemark.note(0, 'DOUBT', '{}');
  end if;

  -- Nothing says which table a dropped index belonged to. The sealer remembers.
  if p_tag = 'DROP INDEX' and v_dropped <> '{}' then
    perform tidemark.note(0, 'DROP_INDEX',
      tidemark.describe_statement(p_tag, p_context, p_ordinal) || jsonb_build_object('relations', v_dropped));
  end if;
end $$;
