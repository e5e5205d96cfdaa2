create or replace function tidemark.attach_triggers(p_table_id integer, p_relation oid, p_members oid[]) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Gives p_members, which are p_relation or partitions of it, whatever capture triggers they lack, and
-- makes them fire always. Names carry the id, so that a tracked table can be attached to another.
-- Locks: SHARE ROW EXCLUSIVE on each table that needs a change, and none on the others.
declare
  v_statement text;
begin
  -- Partitions inherit the row trigger, but not the truncate trigger.
  for v_statement in
    select format('create or replace trigger %I after %s on %s for each %s execute function %s(%s)',
                  format('tidemark_%s_%s', p_table_id, suffix), events, member::regclass, level, handler, p_table_id)
      from unnest(p_members) member,
           (values ('row', 'insert or update or delete', 'row', 'tidemark.capture_row'::regproc),
                   ('truncate', 'truncate', 'statement', 'tidemark.capture_truncate')) t (suffix, events, level, handler)
     where (member = p_relation or suffix = 'truncate')
       and not exists (select from pg_trigger
                        where tgrelid = member and tgfoid = handler and tidemark.table_id_of(tgargs) = p_table_id)
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;

  for v_statement in
    select format('alter table only %s enable always trigger %I', tgrelid::regclass, tgname)
      from pg_trigger
     where tgrelid = any (p_members) and tgenabled <> 'A' and tidemark.table_id_of(tgargs) = p_table_id
       and tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc)
     order by tgrelid <> p_relation, tgrelid
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;
