create or replace function tidemark.append_change(
  p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text, p_replan_with regclass, out nothing boolean)
language plpgsql as $$
-- Appends one changed row to the intake, and returns null. A connection compiles this once for all tables.
-- p_replan_with is not read. As a constant, it makes the caller's plan depend on that table; see LayoutStore.
--
-- PL/pgSQL prepares the expression below once in a transaction, and the INSERT for each row. So all the work is in the
-- former, and it is one expression, since each costs a short transaction 3 microseconds.
declare
  v_change tidemark.captured := tidemark.capture(
    p_relation, p_old_tid, p_new_tid, p_source,
    case when pg_catalog.octet_length(p_body) operator(pg_catalog.>) 16000 and p_old_tid is not null and p_new_tid is not null
      then tidemark.without_repeats(p_body) else p_body end);
begin
  insert into tidemark.intake values (pg_catalog.pg_current_xact_id(), v_change);
end $$;
