create or replace function tidemark.has_no_pages(p_relation oid, p_file_node oid) returns boolean
language plpgsql stable set search_path = pg_catalog, pg_temp set lock_timeout = '1ms' as $$
-- Whether p_relation is certain to hold no row, not even an uncommitted one, and still has the file that the caller's
-- snapshot shows. A query on it would need a grant, and could be misled by row-level security or an old snapshot.
-- Locks: ACCESS SHARE for a moment. If that is not free, the answer is false.
begin
  return coalesce(pg_relation_size(p_relation) = 0 and pg_relation_filenode(p_relation) = p_file_node, false);
exception when lock_not_available then
  return false;
end $$;
