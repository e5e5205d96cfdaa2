create or replace function tidemark.own_ddl_mark() returns text
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- The value of tidemark.own_ddl that makes the event triggers pass over a statement. Any role can
-- set that variable, so the value is one that they cannot work out, and it lasts one transaction.
begin
  return tidemark.signature(xid8send(pg_current_xact_id()));
end $$;
