-- Appends one changed row to the intake. Its argument is the table's id.
-- Raises: nothing of its own, and catches nothing, since a swallowed error would lose a change.
--
-- Each connection compiles a trigger function anew for every table and partition that it writes, and keeps the source,
-- the parse tree and the plan of each copy. So the body is one short call, and this comment stands outside it.
-- A SET clause would add a third to the cost of a write. This therefore runs on the writer's search_path.
create or replace function tidemark.capture_row() returns trigger
language plpgsql security definer as $$
begin
  return tidemark.capture_images(old, new, old.ctid, new.ctid, tg_relid, tg_argv);
end $$;

-- PostgreSQL checks this right when a table's owner adds a partition. The function cannot be called
-- directly, and the sealer ignores rows from any table but the one that an id was given to.
grant execute on function tidemark.capture_row() to public;
