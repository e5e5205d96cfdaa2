create or replace function tidemark.relation_of_field(p_wrapped record) returns oid
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- The table whose row type p_wrapped's only field has, or null if it is newer than the caller's snapshot.
-- Taking that field itself, as anyelement, would compile this for each table. Its type is in bytes 5 to 8 of the
-- binary form. Declared immutable so that the planner folds it; see capture_images.
begin
  return (select typrelid from pg_type
           where oid = (select ('x' || encode(substr(record_send(p_wrapped), 5, 4), 'hex'))::bit(32)::int8::oid));
end $$;
