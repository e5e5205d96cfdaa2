create or replace function tidemark.attached_id(p_relation oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The table id in p_relation's own row trigger, or null if it has none. A copy that was loaded from a dump, or swapped in
-- by a tool such as pg-osc, has the trigger of its original. That does not count while the original exists, nor beside
-- one that was made for p_relation, whose name ends in its OID.
begin
  return (select carried from pg_trigger, tidemark.table_id_of(tgargs) carried
           where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
             and not exists (select from tidemark.table_state s join pg_class original on original.oid = s.relation
                              where s.table_id = carried
                                and case when s.relation <> p_relation then s.home = tidemark.home() end)
           order by tgname::text <> concat_ws('_', 'tidemark', carried, 'row', p_relation), carried
           limit 1);
end $$;
