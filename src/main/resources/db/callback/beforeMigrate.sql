-- Remembers our tables and who may read them, so that afterMigrate can tell an admin's grants from those that
-- ALTER DEFAULT PRIVILEGES is about to hand out.
select pg_catalog.set_config('tidemark.readers', coalesce(pg_catalog.jsonb_object_agg(relname, array(
         select grantee::int8 from pg_catalog.aclexplode(relacl)
          where privilege_type = 'SELECT' and grantee <> relowner and (grantee <> 0 or relname = 'changes'))), '{}')::text, true)
  from pg_catalog.pg_class
 where relnamespace = pg_catalog.to_regnamespace('tidemark') and relkind in ('r', 'p', 'v', 'S')
   -- Flyway has just created this one on a first start.
   and pg_catalog.to_regclass('tidemark.log') is not null;

select pg_catalog.set_config('tidemark.backup_roles', array(
         select reader
           from pg_catalog.jsonb_each(pg_catalog.current_setting('tidemark.readers')::jsonb) listed (name, readers),
                pg_catalog.jsonb_array_elements_text(readers) reader
          where name in ('log', 'intake', 'settings')
          group by reader
         having pg_catalog.count(distinct name) = 3)::text, true);
