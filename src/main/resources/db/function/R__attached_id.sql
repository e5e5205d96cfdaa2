create or replace function tidemark.attached_id(p_relation oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The table id in p_relation's own row trigger, or null if it has none. A copy that was loaded from a dump, or swapped in
-- by a tool such as pg-osc, has the trigger of its original. That counts only if the original is gone and the copy has
-- its last name, and not beside a trigger that was made for p_relation, whose name ends in its OID.
begin
  return (
    select carried
      from pg_trigger, tidemark.table_id_of(tgargs) carried,
           lateral (select tgname::text <> concat_ws('_', 'tidemark', carried, 'row', p_relation) as copied) made
     where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
       and not exists (
         select from tidemark.table_state s
          where s.table_id = carried
            and case when s.relation <> p_relation then s.home = tidemark.home() and (
                  exists (select from pg_class where oid = s.relation)
                  or (copied and s.table_name <> (select relname from pg_class where oid = p_relation))) end)
     order by copied, carried
     limit 1);
end $$;
