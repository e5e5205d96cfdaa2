create or replace function tidemark.detach_triggers(p_table_id integer, p_keep oid[]) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Drops the triggers that carry p_table_id from every table of ours but those in p_keep.
-- Locks: ACCESS EXCLUSIVE on each table that loses one.
declare
  v_statement text;
begin
  for v_statement in
    select format('drop trigger %I on %s', tgname, tgrelid::regclass)
      from pg_trigger
     where tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc)
       -- This spares most of our other tables' triggers the far slower call below.
       and position(convert_to(p_table_id::text, 'UTF8') in tgargs) > 0
       and tidemark.table_id_of(tgargs) = p_table_id and tgparentid = 0 and tgrelid <> all (p_keep)
       and pg_has_role((select relowner from pg_class where oid = tgrelid), 'usage')
     order by tgfoid <> 'tidemark.capture_row'::regproc, tgrelid
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;
