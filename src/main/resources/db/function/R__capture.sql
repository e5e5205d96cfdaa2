-- A change as the intake holds it, with its order, time and author. The planner inlines this, and its
-- names are bound here, so the caller's search_path does not matter.
create or replace function tidemark.capture(p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text)
returns tidemark.captured language sql
return row(
  pg_catalog.nextval('tidemark.intake_order'), pg_catalog.clock_timestamp(), p_relation, p_old_tid, p_new_tid, p_source,
  pg_catalog.current_setting('tidemark.actor', true), pg_catalog.current_setting('tidemark.context', true),
  session_user, pg_catalog.current_setting('role'), p_body)::tidemark.captured;
