create or replace function tidemark.fingerprint(p_relation oid) returns bigint
language plpgsql stable strict set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off
set plan_cache_mode = force_generic_plan as $$
-- Changes whenever describe_table's answer may have, and costs a small part of it.
declare
  v_members oid[] := tidemark.members_of(p_relation);
  v_types oid[] := '{}';
begin
  -- Types below 16384 are built in and never change.
  if exists (select from pg_attribute where attrelid = p_relation and atttypid >= 16384) then
    v_types := array(select tidemark.types_of(p_relation));
  end if;

  return hashtextextended(concat(
    v_members,
    array(select xmin from pg_class where oid = any (v_members)),
    array(select xmin from pg_namespace where oid = (select relnamespace from pg_class where oid = p_relation)),
    array(select xmin from pg_attribute where attrelid = p_relation and attnum > 0),
    array(select xmin from pg_trigger where tgrelid = any (v_members)),
    array(select xmin from pg_inherits where inhparent = p_relation),
    array(select concat(i.xmin, ' ', (select xmin from pg_class where oid = indexrelid))
            from pg_index i where indrelid = p_relation),
    array(select xmin from pg_constraint where conrelid = p_relation),
    array(select xmin from pg_enum where enumtypid = any (v_types)),
    array(select concat(t.xmin, array(select xmin from pg_attribute where attrelid = t.typrelid))
            from pg_type t where oid = any (v_types))), 0);
end $$;
