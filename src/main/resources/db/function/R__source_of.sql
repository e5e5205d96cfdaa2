create or replace function tidemark.source_of(p_row anyelement, p_relation oid, p_table_id integer) returns text
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- What the sealer needs to read an image of one of p_relation's rows: "<home> <table id> <file node> <layout>".
-- p_row is a null of the row type. Without p_table_id, it is null unless the catalogs give the id beyond doubt.
-- The obvious query on pg_attribute is wrong: a repeatable-read writer's snapshot can be older than the
-- columns that it writes. Everything here that must be current comes through the backend's own caches.
-- Locks: none, not even on the root of a partition.
declare
  v_root oid := coalesce(pg_partition_root(p_relation), p_relation);
  v_root_name text[];
  v_names text[];
  v_types oid[];
  v_numbered text[] := '{}';
  v_layout text;
begin
  if p_table_id is null then
    -- pg_get_triggerdef is null for a trigger that only an old snapshot still sees.
    select min(tidemark.table_id_of(tgargs)) into p_table_id
      from pg_trigger
     where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc
    having count(*) = 1 and bool_and(pg_get_triggerdef(oid) is not null);
    if p_table_id is null then
      return null;
    end if;
  end if;

  -- Every field is null, so row_to_json calls no cast of the table's owner.
  execute 'select array(select json_object_keys(row_to_json(fields.*))) from (select ($1).*) fields'
     into v_names using p_row;
  execute format('select array[%s]::oid[]',
                 (select string_agg(format('pg_typeof(($1).%I)', name), ',' order by place)
                    from unnest(v_names) with ordinality field (name, place)))
     into v_types using p_row;

  -- A partition may order and number its columns differently. The root's numbers identify them.
  for v_number in 1..1600 loop
    exit when v_numbered @> v_names;
    v_numbered[v_number] := case when has_column_privilege(v_root, v_number::int2, 'select') is not null
      then (pg_identify_object_as_address('pg_class'::regclass, v_root, v_number)).object_names[3] end;
  end loop;

  v_root_name := (pg_identify_object_as_address('pg_class'::regclass, v_root, 0)).object_names;
  select jsonb_build_object(
           'relation', v_root::int8, 'schema', v_root_name[1], 'name', v_root_name[2],
           'fields', coalesce(jsonb_agg(jsonb_build_object(
              'number', array_position(v_numbered, name), 'name', name, 'typeId', type_id::int8) order by place), '[]'))
    into v_layout
    from unnest(v_names, v_types) with ordinality field (name, type_id, place);

  -- A foreign partition has no file node.
  return concat_ws(' ', tidemark.home(), p_table_id, coalesce(pg_relation_filenode(p_relation), 0), coalesce(
    (select id::text from tidemark.layout where digest = sha256(convert_to(v_layout, 'UTF8'))), v_layout));
end $$;
