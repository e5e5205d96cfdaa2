create or replace function tidemark.adopt_late(p_relation oid, p_details jsonb) returns integer
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- adopt, for a newcomer that no event trigger picked up. The rows that it has by now are logged as inserts, if that is
-- quick, since its writers wait meanwhile, and if the service's role sees all of them.
declare
  v_table_id integer := tidemark.adopt(p_relation, p_details);
  v_members oid[] := tidemark.members_of(p_relation);
begin
  if v_table_id is not null and (
       select sum(pg_table_size(member)) <= 8 * 1024 * 1024
              and bool_and(has_table_privilege(member, 'select') and not row_security_active(member))
         from unnest(v_members) member) then
    perform tidemark.capture_existing_rows(v_table_id, oid) from pg_class where oid = any (v_members) and relkind = 'r';
  end if;
  return v_table_id;
end $$;
