create or replace function tidemark.note(p_table_id integer, p_kind text, p_details jsonb) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Appends an event to the intake, in order among the rows. Notice.java lists the kinds.
begin
  insert into tidemark.intake (xid, seq, at, source, actor, context, db_user, db_role, new_row)
  values (pg_current_xact_id(), nextval('tidemark.intake_order'), clock_timestamp(),
          concat_ws(' ', tidemark.home(), p_table_id, p_kind),
          current_setting('tidemark.actor', true), current_setting('tidemark.context', true),
          session_user, current_setting('role'), p_details::text);
end $$;
