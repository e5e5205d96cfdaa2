create or replace function tidemark.capture_row() returns trigger
language plpgsql security definer as $$
-- Appends one changed row to the intake. Its argument is the table's id.
-- Raises: nothing of its own, and catches nothing, since a swallowed error would lose a change.
--
-- This runs for every tracked write, so it has no SET clause, which would add a third to its cost. It
-- therefore runs on the writer's search_path, and every function, type and operator must be qualified.
-- "case when false then new end" is a constant null of the row type, which lets the planner fold the
-- calls that take it; see relation_of.
--
-- PL/pgSQL prepares the expression below once in a transaction, and the INSERT for each row. So all the
-- work is in the former, and it is one expression, since each costs a short transaction 3 microseconds.
declare
  v_change tidemark.captured := tidemark.capture(
    coalesce(tidemark.relation_of(case when false then new end), tg_relid),
    old.ctid,
    new.ctid,
    coalesce(
      tidemark.source_of(case when false then new end, tidemark.relation_of(case when false then new end), null),
      tidemark.source_of(case when false then new end, tg_relid, coalesce(tg_argv[0]::pg_catalog.int4, 0))),
    case when tidemark.ignores_search_path(case when false then new end)
          and pg_catalog.starts_with(pg_catalog.current_setting('DateStyle'), 'ISO')
          and pg_catalog.current_setting('extra_float_digits') operator(pg_catalog.~>=~) '1'
      then pg_catalog.concat(old, new)
      else tidemark.pinned_images(old, new) end);
begin
  insert into tidemark.intake values (pg_catalog.pg_current_xact_id(), v_change);
  -- Ignored, but unlike null it is no expression that would have to be prepared in each transaction.
  return new;
end $$;

-- PostgreSQL checks this right when a table's owner adds a partition. The function cannot be called
-- directly, and the sealer ignores rows from any table but the one that an id was given to.
grant execute on function tidemark.capture_row() to public;
