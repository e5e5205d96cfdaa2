create or replace function tidemark.grant_backup(p_role regrole) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Lets p_role read all that pg_dump needs of this schema: the whole log, and excluded values on their way through
-- the intake. Each upgrade extends the right to the tables that it adds.
begin
  execute format(
    'grant usage on schema tidemark to %1$s;
     grant select on all tables in schema tidemark to %1$s;
     grant select on all sequences in schema tidemark to %1$s', p_role);
end $$;
