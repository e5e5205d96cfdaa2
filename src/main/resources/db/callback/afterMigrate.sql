-- New functions are open to PUBLIC, and ALTER DEFAULT PRIVILEGES may hand new objects to any role. Either would let
-- others read or forge the log, so everything is taken back. Only the view tidemark.changes is meant to be granted:
-- it keeps the grants made after the start that created it.
do $$
declare
  v_revoke text;
begin
  for v_revoke in
    with object (kind, name, owner, acl) as (
      select case relkind when 'S' then 'sequence' else 'table' end, pg_catalog.format('tidemark.%I', relname),
             relowner, relacl
        from pg_catalog.pg_class
       where relnamespace = 'tidemark'::regnamespace
         and (relname <> 'changes' or pg_catalog.obj_description(oid, 'pg_class') is null)
      union all
      select 'routine',
             pg_catalog.format('tidemark.%I(%s)', proname, pg_catalog.pg_get_function_identity_arguments(oid)),
             proowner, coalesce(proacl, pg_catalog.acldefault('f', proowner))
        from pg_catalog.pg_proc
       where pronamespace = 'tidemark'::regnamespace
         -- Adding a partition copies the trigger, which takes EXECUTE. The sealer ignores rows of untracked tables.
         and proname <> 'capture_row'
      union all
      select 'schema', 'tidemark', nspowner, nspacl from pg_catalog.pg_namespace where nspname = 'tidemark')
    select distinct pg_catalog.format(
             'revoke %s on %s %s from %s cascade', case kind when 'schema' then 'create' else 'all' end, kind, name,
             case grantee when 0 then 'public' else grantee::regrole::text end)
      from object, pg_catalog.aclexplode(acl)
     where grantee <> owner and (kind <> 'schema' or privilege_type = 'CREATE')
  loop
    execute v_revoke;
  end loop;

  if pg_catalog.to_regclass('tidemark.changes') is not null
     and pg_catalog.obj_description(pg_catalog.to_regclass('tidemark.changes'), 'pg_class') is null then
    -- The comment also marks the view as cleared of default privileges.
    comment on view tidemark.changes is 'Every change to the tracked tables. Grant SELECT to let a role read it.';
  end if;
end $$;
