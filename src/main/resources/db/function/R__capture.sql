-- A change as the intake holds it, with its order, time and author. The planner inlines this, and its
-- names are bound here, so the caller's search_path does not matter.
-- Without an actor, the JWT's claims take its place after a mark. Author.java picks the subject from them, because
-- parsing them here would fail the write if they are no JSON.
create or replace function tidemark.capture(p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text)
returns tidemark.captured language sql
return row(
  pg_catalog.nextval('tidemark.intake_order'), pg_catalog.clock_timestamp(), p_relation, p_old_tid, p_new_tid, p_source,
  coalesce(nullif(pg_catalog.current_setting('tidemark.actor', true), ''),
           pg_catalog.textcat(E'\x01', pg_catalog.current_setting('request.jwt.claims', true))),
  pg_catalog.current_setting('tidemark.context', true),
  session_user, pg_catalog.current_setting('role'), p_body)::tidemark.captured;
