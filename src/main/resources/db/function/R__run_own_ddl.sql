create or replace function tidemark.run_own_ddl(p_statement text) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Runs DDL that is no part of the application's schema history.
begin
  perform set_config('tidemark.own_ddl', tidemark.own_ddl_mark(), true);
  execute p_statement;
  perform set_config('tidemark.own_ddl', '', true);
end $$;
