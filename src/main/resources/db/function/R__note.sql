create or replace function tidemark.note(p_table_id integer, p_kind text, p_details jsonb) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Appends an event to the intake, in order among the rows. Notice.java lists the kinds.
begin
  insert into tidemark.intake values (
    pg_current_xact_id(),
    tidemark.capture(null, null, null, concat_ws(' ', tidemark.home(), p_table_id, p_kind), p_details::text));
end $$;
