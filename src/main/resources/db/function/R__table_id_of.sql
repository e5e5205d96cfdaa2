create or replace function tidemark.table_id_of(p_trigger_arguments bytea) returns integer
language sql immutable set search_path = pg_catalog, pg_temp as $$
  -- The table id in the pg_trigger.tgargs of one of our triggers.
  select substring(encode(p_trigger_arguments, 'escape') from '^([0-9]{1,9})\\000$')::integer
$$;
