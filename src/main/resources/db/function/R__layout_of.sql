create or replace function tidemark.layout_of(p_relation oid, p_types bytea) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The columns behind an image of one of p_relation's rows, as Layout.java reads them. p_types is the binary form of a
-- row with a null for each column: a count, then each type and -1. A writer runs this before its first write to a
-- table, so it hands over whole arrays and leaves matching them up to the sealer.
-- Locks: none, not even on the root of a partition.
declare
  v_root oid := coalesce(pg_partition_root(p_relation), p_relation);
  v_names text[] := tidemark.column_names(p_relation, length(p_types) / 8);
begin
  -- A partition may order and number its columns differently. The root's numbers identify them.
  return json_build_object(
    'relation', v_root::int8,
    'table', (pg_identify_object_as_address('pg_class'::regclass, v_root, 0)).object_names,
    'names', array_remove(v_names, null),
    'types', encode(p_types, 'hex'),
    'numbered', case when v_root = p_relation then v_names else tidemark.column_names(v_root, length(p_types) / 8) end);
end $$;
