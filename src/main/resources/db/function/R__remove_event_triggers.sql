create or replace function tidemark.remove_event_triggers() returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Drops the event triggers and keeps the service from creating them, until add_event_triggers is called.
begin
  drop event trigger if exists tidemark_ddl;
  drop event trigger if exists tidemark_drop;
  drop event trigger if exists tidemark_rewrite;
  update tidemark.settings set event_triggers = false;
end $$;
