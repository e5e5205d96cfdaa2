create or replace function tidemark.current_source(p_row anyelement, p_relation oid, p_table_id integer) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- source_of for a caller whose plan does not depend on p_relation. Only the type of p_row counts.
declare
  v_source text;
begin
  -- A prepared statement would keep the columns that the type had when it was first run.
  execute 'select tidemark.source_of($1, row((case when false then $2 end).*), $3)'
     into v_source using p_relation, p_row, p_table_id;
  return v_source;
end $$;
