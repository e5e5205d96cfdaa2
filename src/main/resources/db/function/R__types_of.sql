create or replace function tidemark.types_of(p_relation oid) returns setof oid
language plpgsql stable rows 10 set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- Every type that p_relation's values are built from, at any depth.
begin
  return query select tidemark.types_in(array(
    select atttypid from pg_attribute where attrelid = p_relation and attnum > 0 and not attisdropped));
end $$;
