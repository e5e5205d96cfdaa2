create or replace function tidemark.replaced_as(p_table_id integer) returns setof tidemark.former_name
language sql stable set search_path = pg_catalog, pg_temp as $$
  -- The last name that the table gave up, if another table took it. An earlier one would not do: a swap can be undone.
  select * from (select * from tidemark.former_name where table_id = p_table_id order by version desc limit 1) last
   where successor_id <> table_id
$$;
