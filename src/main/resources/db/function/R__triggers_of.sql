create or replace function tidemark.triggers_of(p_table_id integer, p_members oid[])
returns table (member oid, name name, handler oid, inherited boolean, always boolean, sound boolean, stamp text)
language plpgsql stable rows 2 set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- The capture triggers on p_members that carry p_table_id. One is not sound if it was redefined to miss
-- some writes, or if it doubles another. Of two, the newer counts: loading a dump of a table makes such
-- a pair, and the dump goes on to name its own.
begin
  return query
    select tgrelid, tgname, tgfoid, tgparentid <> 0, tgenabled = 'A',
           whole and row_number() over (partition by tgrelid, tgfoid order by whole desc, tgparentid = 0, oid desc) = 1,
           xmin::text
      from pg_trigger,
           -- 29 is AFTER INSERT OR UPDATE OR DELETE FOR EACH ROW, and 32 is AFTER TRUNCATE.
           lateral (select tgtype = case tgfoid when 'tidemark.capture_row'::regproc then 29 else 32 end
                           and tgqual is null and tgattr = '' and tgconstraint = 0 as whole) checked
     where tgrelid = any (p_members) and tidemark.table_id_of(tgargs) = p_table_id
       and tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc);
end $$;
