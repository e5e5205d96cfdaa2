create or replace function tidemark.types_in(p_types oid[]) returns setof oid
language plpgsql stable rows 10 set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- p_types, and every type that they are built from, at any depth.
begin
  return query
    with recursive used (type_id) as (
      select unnest(p_types)
      union
      select part.type_id
        from used
        cross join lateral (
          select unnest(array[typelem, typbasetype]) from pg_type where oid = used.type_id
          union all
          select atttypid from pg_attribute
           where attrelid = (select typrelid from pg_type where oid = used.type_id) and attnum > 0
          union all
          select rngsubtype from pg_range where rngtypid = used.type_id
          union all
          select rngtypid from pg_range where rngmultitypid = used.type_id) part (type_id)
       where part.type_id <> 0)
    select type_id from used;
end $$;
