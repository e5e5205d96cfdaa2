create or replace function tidemark.relation_of(p_row anyelement) returns oid
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- The table that p_row's type belongs to, or null if it is newer than the caller's snapshot.
-- Declared immutable so that the planner folds it. A plan that holds a table's OID as a constant is
-- thrown away whenever that table changes, which keeps the other folded constants beside it true.
begin
  return (select typrelid from pg_type where oid = pg_typeof(p_row));
end $$;
