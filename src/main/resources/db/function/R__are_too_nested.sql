create or replace function tidemark.are_too_nested(p_types oid[]) returns boolean
language plpgsql stable set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- Whether values of p_types have over 20,000 nested parts in all. A type is described once for each place that uses it,
-- so three small composite types can multiply to a description that no heap holds. This stops counting at the limit.
begin
  return p_types <> '{}' and exists (
    with recursive part (type_id, nested) as (
      select unnest(p_types), false
      union all
      select inside.type_id, true
        from part
        cross join lateral (
          select unnest(array[typelem, typbasetype]) from pg_type where oid = part.type_id
          union all
          select atttypid from pg_attribute
           where attrelid = (select typrelid from pg_type where oid = part.type_id) and attnum > 0
          union all
          select rngsubtype from pg_range where part.type_id in (rngtypid, rngmultitypid)) inside (type_id)
       -- Types below 16384 are built in, and small.
       where part.type_id >= 16384 and inside.type_id <> 0)
    select from part where nested offset 20000);
end $$;
