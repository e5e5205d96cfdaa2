create or replace function tidemark.home() returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Eight characters that change when a restore or pg_upgrade gives this database new OIDs, column
-- numbers and transaction ids. Those can be compared only within one home.
begin
  return left(encode(sha256(
    int8send((pg_control_system()).system_identifier) || oidsend('tidemark.intake'::regclass)), 'hex'), 8);
end $$;
