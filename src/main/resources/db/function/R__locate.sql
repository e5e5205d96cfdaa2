create or replace function tidemark.locate(p_table_id integer, p_home text) returns oid
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The relation that a table id stands for now, or null. p_home is tidemark.home(), passed in because
-- callers ask about many tables. A trigger's argument alone is no proof, since anyone who can see our
-- schema can put the row trigger on a table of their own.
declare
  v_state record;
  v_namesake oid;
begin
  select home, status, relation, schema_name, table_name into v_state from tidemark.table_state where table_id = p_table_id;
  if v_state.home = p_home and exists (select from pg_class where oid = v_state.relation) then
    return v_state.relation;
  end if;

  -- Dropped and created again, or restored. Of several tables that last had the name, the newest gets it.
  select c.oid into v_namesake
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
   where n.nspname = v_state.schema_name and c.relname = v_state.table_name and c.relkind in ('r', 'p')
     and coalesce(tidemark.attached_id(c.oid) = p_table_id, not exists (
           select from tidemark.table_state
            where (home = p_home and relation = c.oid)
               or (schema_name = n.nspname and table_name = c.relname and table_id > p_table_id)
           union all
           -- Swapped out, under a name such as t_old, and dropped. It lives on in its successor, not in the next t_old.
           select from tidemark.replaced_as(p_table_id)
            where strpos(c.relname, table_name) > 0 and (v_state.status = 'DROPPED' or v_state.home = p_home)));
  if v_namesake is not null or v_state.home = p_home then
    return v_namesake;
  end if;

  -- Restored and then renamed, or not sealed yet.
  return (select min(tgrelid) from pg_trigger
           where tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
             and tidemark.table_id_of(tgargs) = p_table_id
          having count(*) = 1);
end $$;
