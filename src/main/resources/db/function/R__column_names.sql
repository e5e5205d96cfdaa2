create or replace function tidemark.column_names(p_relation oid, p_count integer) returns text[]
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The names of p_relation's p_count columns as they are now, by number, with null for a dropped one.
-- pg_attribute alone is wrong: a repeatable-read writer's snapshot can be older than the columns that it writes.
-- The backend's caches are current, but keep each column that they are asked for. So they serve only for the rows
-- that somebody has replaced or that the snapshot lacks.
declare
  v_names text[] := array(select case when xmax = '0' and not attisdropped then attname end
                            from pg_attribute where attrelid = p_relation and attnum > 0 order by attnum);
  v_missing integer := p_count - cardinality(array_remove(v_names, null));
begin
  for v_number in 1..1600 loop
    exit when v_missing <= 0;
    continue when v_names[v_number] is not null;
    v_names[v_number] := case when has_column_privilege(p_relation, v_number::int2, 'select') is not null
      then (pg_identify_object_as_address('pg_class'::regclass, p_relation, v_number)).object_names[3] end;
    v_missing := v_missing - num_nonnulls(v_names[v_number]);
  end loop;
  return v_names;
end $$;
