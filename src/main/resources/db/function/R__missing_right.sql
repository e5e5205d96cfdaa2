create or replace function tidemark.missing_right(p_relation oid) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- The grant that the service's role lacks for putting triggers on p_relation, or null. The TRIGGER
-- privilege is not enough: only an owner can make a trigger fire ALWAYS, or drop it again.
begin
  return (
    select case when pg_has_role(relowner, 'usage')
             then format('The role %1$I cannot use the schema of %2$s. Run: GRANT USAGE ON SCHEMA %3$s TO %1$I.',
                         current_user, oid::regclass, relnamespace::regnamespace)
             else format('The role %1$I does not have the rights of the owner of %2$s. Run: GRANT %3$s TO %1$I. '
                         'Where that is not allowed, let the service log in as %3$s.',
                         current_user, oid::regclass, relowner::regrole) end
      from pg_class
     where oid = any (tidemark.members_of(p_relation))
       and not (pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'usage'))
     order by oid
     limit 1);
end $$;
