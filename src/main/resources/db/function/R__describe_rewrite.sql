create or replace function tidemark.describe_rewrite(p_relation oid) returns jsonb
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- At table_rewrite: p_relation as Statement.Rewrite reads it.
begin
  return (select jsonb_build_object(
                   'relation', oid::int8, 'storage', relfilenode::int8, 'toast', reltoastrelid::int8,
                   'fills', (select coalesce(jsonb_strip_nulls(jsonb_object_agg(
                                      attname, tidemark.fill_of(array[p_relation], attname))), '{}')
                               from pg_attribute where attrelid = p_relation and atthasmissing))
            from pg_class where oid = p_relation);
end $$;
