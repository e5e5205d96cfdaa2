create or replace function tidemark.own_ddl_mark() returns text
language sql set search_path = pg_catalog, pg_temp as $$
  -- The value of tidemark.own_ddl that makes the event triggers pass over a statement. Any role can
  -- set that variable, so the value is one that they cannot work out, and it lasts one transaction.
  select encode(sha256(uuid_send(secret) || xid8send(pg_current_xact_id())), 'hex') from tidemark.settings
$$;
