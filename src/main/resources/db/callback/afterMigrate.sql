-- New functions are open to PUBLIC, and ALTER DEFAULT PRIVILEGES may hand new objects to any role. Either would let
-- others read or forge the log. So the only grants that last are the rights to read that beforeMigrate found.
do $$
declare
  v_readers jsonb := pg_catalog.current_setting('tidemark.readers');
  v_statement text;
begin
  for v_statement in
    with object (kind, name, owner, acl, readers) as (
      select case relkind when 'S' then 'sequence' else 'table' end, pg_catalog.format('tidemark.%I', relname),
             relowner, relacl,
             -- A role that backs us up also gets the tables that an upgrade adds, or its next pg_dump would fail.
             array(select pg_catalog.jsonb_array_elements_text(v_readers -> relname::text))::oid[]
               || pg_catalog.current_setting('tidemark.backup_roles')::oid[]
        from pg_catalog.pg_class
       where relnamespace = 'tidemark'::regnamespace and relkind in ('r', 'p', 'v', 'S')
      union all
      select 'routine',
             pg_catalog.format('tidemark.%I(%s)', proname, pg_catalog.pg_get_function_identity_arguments(oid)),
             proowner, coalesce(proacl, pg_catalog.acldefault('f', proowner)), '{}'
        from pg_catalog.pg_proc
       where pronamespace = 'tidemark'::regnamespace
         -- Adding a partition copies a trigger, and so does a swap tool, which takes EXECUTE. The sealer ignores what
         -- a trigger reports from any table but the tracked one.
         and proname not in ('capture_row', 'capture_truncate')
         -- Reading tidemark.changes takes it too.
         and proname <> 'assembled'
      union all
      select 'schema', 'tidemark', nspowner, nspacl, '{}' from pg_catalog.pg_namespace where nspname = 'tidemark'),
    change (template, privilege, kind, name, grantee) as (
      select 'revoke %s on %s %s from %s cascade', privilege_type, kind, name, grantee
        from object, pg_catalog.aclexplode(acl)
       where grantee <> owner
         and not (privilege_type = 'SELECT' and grantee = any (readers))
         and not (privilege_type = 'USAGE' and kind = 'schema')
      union
      select 'grant %s on %s %s to %s', 'SELECT', kind, name, reader
        from object, pg_catalog.unnest(readers) reader
       where not exists (select from pg_catalog.aclexplode(acl) where privilege_type = 'SELECT' and grantee = reader))
    select pg_catalog.format(
             template, privilege, kind, name, case grantee when 0 then 'public' else grantee::regrole::text end)
      from change
  loop
    execute v_statement;
  end loop;
end $$;
