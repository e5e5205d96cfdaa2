create or replace function tidemark.note_partition(p_tag text, p_context text, p_ordinal integer) returns boolean
language plpgsql set search_path = pg_catalog, pg_temp set jit = off as $$
-- Does note_commands' work for a statement that creates, attaches or alters one partition, and returns whether it was
-- such a statement. Describing the whole table would take longer with each partition, under the statement's lock. So
-- this reports that partition alone, and the sealer adds it to those that it knows.
declare
  v_targets oid[] := array(
    select distinct objid from pg_event_trigger_ddl_commands()
     where classid = 'pg_class'::regclass and object_type in ('table', 'table column') and not in_extension);
  v_partition oid;
  v_root oid := pg_partition_root(v_targets[1]);
  v_table_id integer := case when v_root is not null then tidemark.attached_id(v_root) end;
  v_members oid[];
  v_details jsonb;
begin
  if cardinality(v_targets) <> 1 or v_table_id is null then
    return false;
  elsif (select relispartition and (relkind = 'r' or p_tag = 'CREATE TABLE') from pg_class where oid = v_targets[1]) then
    v_partition := v_targets[1];
  elsif p_tag = 'ALTER TABLE' then
    -- ATTACH names only the parent. Of the partitions that this transaction added, the others have their triggers.
    select min(inhrelid) into v_partition
      from (select inhrelid from pg_inherits where inhparent = v_targets[1] and age(xmin) <= 0 offset 0) young
     where (select relispartition from pg_class where oid = inhrelid)
       and not exists (select from tidemark.triggers_of(v_table_id, array[inhrelid]) where not inherited)
    having count(*) = 1;
  end if;

  v_members := tidemark.members_of(v_partition);
  if v_partition is null or tidemark.missing_right(v_partition) is not null
     or exists (select from pg_class where oid = any (v_members) and (relkind = 'f' or relpersistence <> 'p')) then
    return false;
  end if;

  v_details := tidemark.describe_statement(p_tag, p_context, p_ordinal);
  -- It may have been a tracked table until now.
  if tidemark.known_id(v_partition) is not null then
    perform tidemark.note_definition(tidemark.known_id(v_partition), v_partition, true, v_details);
  end if;
  perform tidemark.guard_partitions(v_table_id, v_root, v_members);
  perform tidemark.note(v_table_id, 'DDL', v_details || jsonb_build_object('definition', jsonb_build_object(
    'home', tidemark.home(), 'relation', v_root::int8, 'schema', nspname, 'name', relname, 'partitioned', true,
    'columns', '[]'::jsonb, 'indexes', '[]'::jsonb, 'constraints', '[]'::jsonb, 'labels', '{}'::jsonb,
    'members', tidemark.describe_members(v_table_id, v_members))))
     from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = v_root;
  return true;
end $$;
